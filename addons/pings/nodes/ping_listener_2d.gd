@tool
@icon("../icons/ping_listener_2d.svg")
class_name PingListener2D
extends Area2D
## A circle that hears pings and hands them to its responders.
##
## Add [PingResponder] children, or call [method on]. It needs no collision shape, and takes no part
## in physics unless you give it layers. It listens while it is [member enabled] and in the tree,
## whatever its process mode.

const _Area := preload("../host/planning/listener_area.gd")
const _Checks := preload("../protocol/checks.gd")
const _Listener := preload("../host/planning/listener.gd")

## It hears a pulse within this distance plus the ping's radius. A circle shape directly under it
## overrides this. Scale doesn't affect it. With [code]INF[/code] the listener is global.
@export_range(0.0, 1000.0, 0.1, "or_greater", "suffix:px") var radius := 0.0:
	get:
		return _area.radius_or(radius)
	set(value):
		if _Checks.amount("radius", value) and _area.may_set_radius():
			radius = value
			_listener.changed()
			queue_redraw()
## Turning it off acts at once, even in the middle of a step.
@export var enabled := true:
	set(value):
		enabled = value
		_listener.changed()
## Promises that it doesn't move, so that its position is read only once.
@export var is_static := false:
	set(value):
		is_static = value
		_listener.placement_changed()
## The categories that it keeps to; with none it hears all. Assign a new array to change them.
@export var categories: Array[StringName] = []:
	set(value):
		if _Checks.all_named("categories", value):
			categories = value
			_listener.changed()
## The object that it belongs to, whose pings are its own and whose bodies are no walls to it. By
## default the nearest physics body above it, or else its parent; but itself if it is a scene's root
## or lies directly in the level.
@export var body: Node:
	set(value):
		body = value
		_listener.changed()

@export_group("Senses")
## The full width of the cone in which it senses, along its +X axis.
@export_range(0.0, 360.0, 0.1, "degrees") var cone_angle := 360.0:
	set(value):
		if _Checks.angle("cone_angle", value):
			cone_angle = value
			_listener.changed()
			queue_redraw()
## It senses nothing from further away, however large the ping. 0 is no such limit.
@export_range(0.0, 1000.0, 0.1, "or_greater", "suffix:px") var max_range := 0.0:
	set(value):
		if _Checks.amount("max_range", value):
			max_range = value
			_listener.changed()
			queue_redraw()
## Its side, which its object's pings are on too. Responders can choose friends or enemies.
@export var team := &"":
	set(value):
		team = value
		_listener.changed()
## It hears only pings that are on one of these layers.
@export_flags("1", "2", "3", "4", "5", "6", "7", "8") var mask := _Checks.ALL_LAYERS:
	set(value):
		if _Checks.mask("mask", value):
			mask = value
			_listener.changed()
@export_storage var _physics_turned_on := {}:
	get:
		return _area.turned_on()
	set(value):
		_area.turn_on(value)

var _area := _Area.new(self)
var _listener := _Listener.new(self)


func _notification(what: int) -> void:
	if what == NOTIFICATION_CHILD_ORDER_CHANGED:
		_area.children_changed()
	_listener.notify(what)


func _validate_property(property: Dictionary) -> void:
	_area.validate_property(property)


## Calls [code]callable(ping, locality)[/code] for each pulse of [param type] or a subtype. It may
## return a [enum Ping.Response]. [param options] takes the filters of [PingResponder] by name,
## [code]threaded[/code], and an [code]owner[/code] node whose freeing removes the handler.
func on(type: Script, callable: Callable, options := {}) -> PingHandle:
	return _listener.on(type, callable, options)


## Passes pulses on to another listener, or to the listeners below any other node, after this one's
## responders. No [param types] means all. With [param shields] they get those only this way.
func forward_to(other: Node, types := [], shields := false) -> PingHandle:
	return _listener.forward_to(other, types, shields)


## Like [method forward_to], for whichever listeners are below this one at the time.
func forward_below(types := [], shields := false) -> PingHandle:
	return _listener.forward_below(types, shields)


## Like [method forward_to], for whichever nodes are in a group at the time.
func forward_to_group(group: StringName, types := [], shields := false) -> PingHandle:
	return _listener.forward_to_group(group, types, shields)
