@tool
extends RefCounted
## What all wings of one host share: the wire, the clock, and a registry for each of the core's
## tables. Nodes find it by themselves, and register their rows here.

## A step is over.
signal stepped
## The [code]body[/code] of a listener has been set.
signal body_named(listener: Node)

const _Anchors := preload("anchors.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Fields := preload("../../protocol/fields.gd")
const _MovingParents := preload("moving_parents.gd")
const _OpenHosts := preload("../base/open_hosts.gd")
const _PingTypes := preload("ping_types.gd")
const _Registry := preload("registry.gd")
const _Tables := preload("tables.gd")
const _Wire := preload("../../bridge/wire.gd")

var wire: _Wire
var clock := _Clock.new()
var types: _PingTypes
var anchors := _Anchors.new()
var moving_parents := _MovingParents.new()
## By kind, in the schema's order: making a row can change responders and portals, and add anchors.
var registries: Dictionary[String, _Registry] = {}
## Called once, at the start of the next step.
var before_step: Array[Callable] = []
## Called right before the core hears of changes, to look for those that Godot has no signal for.
var polls: Array[Callable] = []
## Whether any registry is, and can't wait.
var is_due := false

# A bit for each registry that is due, by its place in `registries`, and for those that can't wait.
var _due_bits := 0
var _urgent_bits := 0


func _init(own_wire: _Wire = null) -> void:
	wire = own_wire if own_wire else _Wire.new()
	types = _PingTypes.new(wire)
	for kind in _Fields.KINDS:
		use(_Registry.new(kind))
	use(anchors)
	for kind: String in ["Rooms", "Polygons", "Meshes", "Links", "Doors"]:
		registries[kind].can_wait = true


## Those that nodes register with. Null in the editor, or after one error if there are none.
static func find() -> _Tables:
	var host := _OpenHosts.newest()
	return host.tables if host else null


## Puts a wing's own registry in the place of the plain one of its kind, and returns it.
func use(registry: _Registry) -> _Registry:
	registries[registry.kind] = registry
	registry.fell_due.connect(_on_fell_due.bind(1 << registries.keys().find(registry.kind)))
	return registry


## Queues the rows that have changed. [param may_recycle] must be false while a delivery table runs.
func flush(may_recycle: bool) -> void:
	for poll in polls:
		poll.call()
	anchors.sweep()
	if not _due_bits:
		return
	var bit := 1
	for registry: Variant in registries.values():
		if _due_bits & bit:
			registry.flush(wire, may_recycle)
			if not registry.is_due:
				_due_bits &= ~bit
		bit <<= 1
	_urgent_bits &= _due_bits
	is_due = _urgent_bits != 0


func close() -> void:
	before_step.clear()
	polls.clear()
	anchors.by_object.values().map(anchors.unregister)
	for kind in registries:
		registries[kind].close()
	wire.use(null)


func _on_fell_due(can_wait: bool, bit: int) -> void:
	_due_bits |= bit
	if not can_wait:
		_urgent_bits |= bit
		is_due = true
