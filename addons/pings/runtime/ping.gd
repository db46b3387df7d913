@tool
@icon("../icons/ping.svg")
class_name Ping
extends Resource
## An event with a place, a radius and a lifetime.
##
## Extend it to make a ping type, add fields of your own, and hand an instance to
## [code]Pings.emit[/code]. Make the type a [code]@tool[/code] script, and set its defaults in an
## [code]_init[/code] that takes no arguments, so that the editor sees them too.
## [br][br]While a ping is live, only its position, its [member radius] and your own fields may
## change. A saved preset is never live itself: a copy of it is emitted.

## The ping has had its last pulse, or was cancelled, claimed or replaced.
signal ended

## A responder's answer to a pulse.
enum Response {
	NONE,  ## Tell me again on the next pulse.
	ACKNOWLEDGE,  ## Log this, and never give me this ping again.
	SOFT_ACKNOWLEDGE,  ## Log this, and tell me again.
	CONSUME,  ## Log this, skip the rest of my chain, and close the chain for this ping.
	CLAIM,  ## Log this and end the ping. Only global listeners still get this pulse.
}

## How attenuation falls from 1 at the ping's centre to the edge of its reach.
enum Falloff {
	LINEAR,  ## Evenly.
	SMOOTH,  ## Slowly at the centre and at the edge.
	INVERSE_SQUARE,  ## Steeply at first, like sound.
	CONSTANT,  ## Not at all.
}

# With HAS_OPTIONS, a field other than position and radius has been set.
enum _Mark { IS_2D = 1, HAS_NO_PLACE = 2, HAS_OPTIONS = 4 }

const _Admission := preload("../host/timing/admission.gd")
const _Checks := preload("../protocol/checks.gd")

const _MARK_BITS := 3
# Godot saves no value that equals the declared default, and then `_init` would override it. This
# stored property holds such values.
const _SET_BACK := &"_set_back"

## A listener hears a pulse within this distance plus its own radius. Scale doesn't affect it.
@export_range(0.0, 50.0, 0.01, "or_greater") var radius := 1.0:
	set(value):
		if value >= 0.0 or _Checks.amount("radius", value):
			radius = value
			if _id > 0:
				_admission.keeper().reshaped(self)
## How the signal weakens with distance.
@export var falloff := Falloff.LINEAR:
	set(value):
		if _Checks.whole("falloff", value, 0, Falloff.CONSTANT) and _may_set("falloff"):
			falloff = value
## Whether the ping moves with its source.
@export var follows_source := false:
	set(value):
		if _may_set("follows_source"):
			follows_source = value

@export_group("Timing")
## The time from the step that admits the ping to its first pulse.
@export_range(0.0, 10.0, 0.001, "or_greater", "suffix:s") var delay := 0.0:
	set(value):
		if _Checks.seconds("delay", value) and _may_set("delay"):
			delay = value
## How long it pulses: 0 for a single pulse, [code]INF[/code] for ever.
@export_custom(PROPERTY_HINT_NONE, "suffix:s") var duration := 0.0:
	set(value):
		if _Checks.seconds_or_forever("duration", value) and _may_set("duration"):
			duration = value
## The time between pulses, or 0 for every step.
@export_range(0.0, 10.0, 0.001, "or_greater", "suffix:s") var interval := 0.0:
	set(value):
		if _Checks.seconds_or_forever("interval", value) and _may_set("interval"):
			interval = value

@export_group("Hub")
## The queue that its pulses wait in when a budget holds them back.
@export var category := &"default":
	set(value):
		if _Checks.named("category", value) and _may_set("category"):
			category = value
## Pulses of higher priority go first.
@export var priority := 0:
	set(value):
		if _Checks.whole("priority", value) and _may_set("priority"):
			priority = value
## Whether it replaces a waiting ping of the same type and source that also merges.
@export var merges := false:
	set(value):
		if _may_set("merges"):
			merges = value

@export_group("Senses")
## Only listeners whose mask has one of these layers hear it.
@export_flags("1", "2", "3", "4", "5", "6", "7", "8") var layers := 1:
	set(value):
		if _Checks.mask("layers", value) and _may_set("layers"):
			layers = value
## Whose side it is on. If empty, that of the listeners of its source's object.
@export var team := &"":
	set(value):
		if _may_set("team"):
			team = value
## Whether walls muffle or block it. See [PingWall].
@export var occluded := false:
	set(value):
		if _may_set("occluded"):
			occluded = value
			notify_property_list_changed()
## The physics layers, 3D or 2D, that are walls to it.
@export_flags_3d_physics var wall_mask := 1:
	set(value):
		if _Checks.mask("wall_mask", value) and _may_set("wall_mask"):
			wall_mask = value
## Whether it reaches other rooms only by way of portals. See [PingRoom3D].
@export var through_portals := false:
	set(value):
		if _may_set("through_portals"):
			through_portals = value

## Where it is, in world space. [code]Pings.emit[/code] takes this from a source that has a place.
var position := Vector3.ZERO:
	set(value):
		if value.is_finite() or _Checks.point("position", value):
			position = value
			if _id > 0:
				_admission.keeper().reshaped(self)
## [member position] for 2D games.
var position_2d: Vector2:
	get:
		return Vector2(position.x, position.y)
	set(value):
		if _Checks.point("position_2d", Vector3(value.x, value.y, 0.0)):
			_place(Vector3(value.x, value.y, 0.0), true)
## The multiplayer peer that it came from, or 0 if it was emitted on this machine.
var peer_id := 0
## What emitted it; null if nothing did, or once that is freed.
var source: Object:
	get:
		return instance_from_id(_source_id)
	set(_value):
		_Checks.read_only("source")
## True from the emit until the ping ends.
var is_live: bool:
	get:
		return _id > 0
	set(_value):
		_Checks.read_only("is_live")
## The time of its first pulse. Until a step admits it, the earliest that this can be.
var start_time: float:
	get:
		return _admission.start_time(delay) if _admission else 0.0
	set(_value):
		_Checks.read_only("start_time")
## Seconds since [member start_time], or 0 before that.
var age: float:
	get:
		return _admission.age(delay) if _admission else 0.0
	set(_value):
		_Checks.read_only("age")
## One entry for each responder that has answered, in the order of their first answers.
var acknowledgements: Array[PingAcknowledgement]:
	get:
		var entries: Array[PingAcknowledgement] = []
		if _log:
			entries.assign(_log.entries.values())
		return entries
	set(_value):
		_Checks.read_only("acknowledgements")

# Few, because a debug build makes an allocation for each member of each new ping.
# The id is 0 until the first emit, and negated once the ping has ended.
var _id: int
var _source_id: int
# Its _Mark bits, and above them its echo.
var _marks: int
var _admission: _Admission
var _log: RefCounted


func _validate_property(property: Dictionary) -> void:
	if property.name == "wall_mask" and not occluded:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_property_list() -> Array[Dictionary]:
	return [{name = _SET_BACK, type = TYPE_NIL, usage = PROPERTY_USAGE_STORAGE}]


func _get(property: StringName) -> Variant:
	return _defaults_set_back() if property == _SET_BACK else null


func _set(property: StringName, value: Variant) -> bool:
	if property == _SET_BACK and value is Dictionary:
		for field: StringName in value:
			set(field, value[field])
	return property == _SET_BACK


## Ends the ping at once, even in the middle of a pulse. Does nothing if it has ended.
func cancel() -> void:
	if _id > 0 and _Checks.main_thread("cancel"):
		_admission.keeper().cancel(self)


## The attenuation that a listener at [param point] would get with no walls, or 0 out of reach.
func attenuation_at(point: Vector3, listener_radius := 0.0) -> float:
	if not (
		_Checks.point("point", point)
		and _Checks.amount("listener_radius", listener_radius)
		and _Checks.main_thread("attenuation_at")
	):
		return 0.0
	# Loaded late, because the host's scripts all depend on this one.
	var host: Object = load("res://addons/pings/host/host.gd").find()
	var asking := load("res://addons/pings/host/asking/asking.gd")
	return asking.attenuation_at(host, self, point, listener_radius) if host else 0.0


func _begin(id: int, source_id: int, placed: bool, echo: int, admission: _Admission) -> void:
	_id = id
	_source_id = source_id
	_marks &= _Mark.IS_2D | _Mark.HAS_OPTIONS
	_marks |= echo << _MARK_BITS | (0 if placed else _Mark.HAS_NO_PLACE)
	_admission = admission
	_log = null


func _place(at: Vector3, in_2d: bool) -> void:
	position = at
	_marks = _marks | _Mark.IS_2D if in_2d else _marks & ~_Mark.IS_2D


func _is_2d() -> bool:
	return _marks & _Mark.IS_2D != 0


func _is_placed() -> bool:
	return _marks & _Mark.HAS_NO_PLACE == 0


# The stored fields that hold their declared default, although a new instance doesn't; or null.
func _defaults_set_back() -> Variant:
	var type: GDScript = get_script()
	if load("res://addons/pings/host/tables/ping_types.gd").needs_arguments(type):
		return null
	var fresh: Resource = type.new()
	var values := {}
	for property in type.get_script_property_list():
		var field: StringName = property.name
		if property.usage & PROPERTY_USAGE_STORAGE:
			var declared: Variant = type.get_property_default_value(field)
			if _equal(get(field), declared) and not _equal(get(field), fresh.get(field)):
				values[field] = get(field)
	return values if values else null


static func _equal(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and a == b


func _may_set(field: String) -> bool:
	if _id > 0:
		return _Checks.fail(
			"%s can't change while a ping is live; position and radius can." % field
		)
	_marks |= _Mark.HAS_OPTIONS
	return true
