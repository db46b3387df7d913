@tool
extends RefCounted
## What all wings of one host share: the wire, the clock, and a registry for each of the core's
## tables. Nodes find it by themselves, and register their rows here.

## A step is over.
signal stepped
## The [code]body[/code] of a listener has been set.
signal body_named

const _Anchors := preload("anchors.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Fields := preload("../../protocol/fields.gd")
const _MovingParents := preload("moving_parents.gd")
const _OpenHosts := preload("../base/open_hosts.gd")
const _PingTypes := preload("ping_types.gd")
const _Registry := preload("registry.gd")
const _Tables := preload("tables.gd")
const _Wire := preload("../../bridge/wire.gd")

var wire := _Wire.new()
var clock := _Clock.new()
var types := _PingTypes.new(wire)
var anchors := _Anchors.new()
var moving_parents := _MovingParents.new()
## By kind, in the schema's order: making a row can change responders and portals, and add anchors.
var registries: Dictionary[String, _Registry] = {}
## Called once, at the start of the next step.
var before_step: Array[Callable] = []
## Whether any registry is.
var is_due := false


func _init() -> void:
	for kind in _Fields.KINDS:
		use(_Registry.new(kind))
	use(anchors)


## Those that nodes register with. Null in the editor, or after one error if there are none.
static func find() -> _Tables:
	var host := _OpenHosts.newest()
	return host.tables if host else null


## Puts a wing's own registry in the place of the plain one of its kind, and returns it.
func use(registry: _Registry) -> _Registry:
	registries[registry.kind] = registry
	registry.fell_due.connect(_on_fell_due)
	return registry


## Queues the rows that have changed. [param may_recycle] must be false while a delivery table runs.
func flush(may_recycle: bool) -> void:
	anchors.sweep()
	if not is_due:
		return
	for registry: _Registry in registries.values():
		if registry.is_due:
			registry.flush(wire, may_recycle)
	is_due = registries.values().any(func(registry: _Registry) -> bool: return registry.is_due)


func close() -> void:
	before_step.clear()
	anchors.by_object.values().map(anchors.unregister)
	for kind in registries:
		registries[kind].close()
	wire.transport = null


func _on_fell_due() -> void:
	is_due = true
