@tool
@icon("../icons/ping_responder.svg")
class_name PingResponder
extends PingComponent
## A component that answers the pulses of the listener above it.
##
## Extend it and call [method on] in [code]_ready[/code]; or, with no code, list
## [member ping_types] and connect [signal pinged]. A listener's responders run in child order, and
## a base class's handlers before its subclass's. Moving it to another listener loses nothing.

## A pulse of one of [member ping_types] has arrived.
signal pinged(ping: Ping, locality: PingLocality)

## How a ping's team stands to the listener's. Whoever has no team is neutral to everyone.
enum Relation { FRIENDS = 1, ENEMIES = 2, NEUTRALS = 4, ALL = 7 }

const _Listener := preload("../host/planning/listener.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")
const _Responder := preload("../host/planning/responder.gd")

## The types, with their subtypes, that fire [signal pinged]. Assign a new array to change them.
@export var ping_types: Array[Script] = []:
	set(value):
		ping_types = value
		if is_inside_tree():
			_handle_listed_types()
			update_configuration_warnings()
## The answer to each of those pulses.
@export var default_response := Ping.Response.NONE:
	set(value):
		if _Checks.whole("default_response", value, 0, Ping.Response.CLAIM):
			default_response = value
## Each delivery keeps the listener's object awake for this long. See [PingActivator3D].
@export_range(0.0, 60.0, 0.01, "or_greater", "suffix:s") var wakes_for := 0.0:
	set(value):
		if _Checks.seconds_or_forever("wakes_for", value):
			wakes_for = value
			_responder.set_option(&"wakes_for", value)
## Turning it off acts at once, even in the middle of a step.
@export var enabled := true:
	set(value):
		enabled = value
		_responder.is_enabled = value
		_responder.changed()
## Runs the handlers given to [method on] on the WorkerThreadPool, for slow work that touches no
## node. Each pulse counts as acknowledged, and the step doesn't wait; leaving the tree does.
@export var threaded := false:
	set(value):
		threaded = value
		_responder.set_option(&"threaded", value)

@export_group("Filters")
## Takes only pings whose source is the listener or one of its ancestors, as a gun reloads only for
## its holder.
@export var ancestors_only := false:
	set(value):
		ancestors_only = value
		_responder.set_option(&"ancestors_only", value)
## Takes no pings whose source is the listener's body or lies below it.
@export var ignore_own := false:
	set(value):
		ignore_own = value
		_responder.set_option(&"ignore_own", value)
## Takes only the pings of these sides.
@export_flags("Friends", "Enemies", "Neutrals") var relations: int = Relation.ALL:
	set(value):
		if _Checks.whole("relations", value, 0, Relation.ALL):
			relations = value
			_responder.set_option(&"relations", value)
## Takes only pulses that arrive at least this strong.
@export_range(0.0, 1.0, 0.01) var min_attenuation := 0.0:
	set(value):
		if _Checks.share("min_attenuation", value):
			min_attenuation = value
			_responder.set_option(&"min_attenuation", value)
## Takes each pulse with a seeded probability of its attenuation times [member sensitivity].
@export var by_chance := false:
	set(value):
		by_chance = value
		_responder.set_option(&"by_chance", value)
		notify_property_list_changed()
## Above 1 it rarely misses a pulse; below 1 it misses even strong ones.
@export_range(0.0, 4.0, 0.01, "or_greater") var sensitivity := 1.0:
	set(value):
		if _Checks.finite_amount("sensitivity", value):
			sensitivity = value
			_responder.set_option(&"sensitivity", value)

var _responder := _Responder.new(self)
var _listed: Dictionary[Script, PingHandle] = {}


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			_responder.attach(_Listener.above(self))
			_handle_listed_types()
		NOTIFICATION_EXIT_TREE:
			_responder.attach(null)
		NOTIFICATION_PREDELETE:
			_responder.remove()


func _validate_property(property: Dictionary) -> void:
	if property.name == "sensitivity" and not by_chance:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if not _Listener.node_above(self) and self != get_tree().edited_scene_root:
		warnings.append("No listener is above it. Make it a child of a ping listener.")
	if ping_types.is_empty() and _has_saved_connection():
		warnings.append("Its pinged signal is connected, but never fires. Add Ping Types.")
	for type in ping_types:
		if not _PingTypes.is_type(type):
			warnings.append("Each of Ping Types must be Ping or a script that extends it.")
	return warnings


## Calls [code]callable(ping, locality)[/code] for each pulse of [param type] or a subtype. It may
## return a [enum Ping.Response]; awaiting counts as acknowledging. [param options] overrides the
## filters and [member threaded], by name, for this handler. A callable that is given for both a
## type and its subtype still runs once a pulse.
func on(type: Script, callable: Callable, options := {}) -> PingHandle:
	var handler := _responder.add_handler(type, callable, options)
	return handler.handle if handler else null


func _has_saved_connection() -> bool:
	return pinged.get_connections().any(
		func(connection: Dictionary) -> bool: return connection.flags & CONNECT_PERSIST != 0
	)


func _types_to_handle() -> Array:
	return ping_types


func _handle_listed_types() -> void:
	if Engine.is_editor_hint():
		return
	var types := _types_to_handle().filter(
		func(type: Script) -> bool: return _PingTypes.check("each of ping_types", type)
	)
	# A type that is listed beside its base would fire the signal twice.
	types = types.filter(
		func(type: Script) -> bool:
			var base := _PingTypes.base_of(type)
			return not types.any(
				func(other: Script) -> bool: return _PingTypes.inherits(base, other)
			)
	)
	for type: Script in _listed.keys():
		if type not in types:
			_listed[type].remove()
			_listed.erase(type)
	for type: Script in types:
		if not _listed.has(type):
			var handle := on(type, _on_listed_type, {threaded = false})
			if handle:
				_listed[type] = handle


func _on_listed_type(ping: Ping, locality: PingLocality) -> Ping.Response:
	var response := default_response
	pinged.emit(ping, locality)
	return response
