@tool
@icon("../icons/ping_global_listener.svg")
class_name PingGlobalListener
extends Node
## A listener with no place, which hears every pulse in every world: for HUDs, quests and music.
##
## It gets a pulse after the listeners in range, with distance 0 and attenuation 1, even if one of
## them has claimed it. Add [PingResponder] children, or call [method on].

const _Checks := preload("../protocol/checks.gd")
const _Listener := preload("../host/planning/listener.gd")

## Turning it off acts at once, even in the middle of a step.
@export var enabled := true:
	set(value):
		enabled = value
		_listener.changed()
## The categories that it keeps to; with none it hears all. Assign a new array to change them.
@export var categories: Array[StringName] = []:
	set(value):
		if _Checks.all_named("categories", value):
			categories = value
			_listener.changed()
## See [member PingListener3D.body].
@export var body: Node:
	set(value):
		body = value
		_listener.changed()

@export_group("Senses")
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

## Always infinite.
var radius: float:
	get:
		return INF
	set(_value):
		_Checks.read_only("radius")

var _listener := _Listener.new(self)


func _notification(what: int) -> void:
	_listener.notify(what)


## See [method PingListener3D.on].
func on(type: Script, callable: Callable, options := {}) -> PingHandle:
	return _listener.on(type, callable, options)


## See [method PingListener3D.forward_to].
func forward_to(other: Node, types := [], shields := false) -> PingHandle:
	return _listener.forward_to(other, types, shields)


## See [method PingListener3D.forward_below].
func forward_below(types := [], shields := false) -> PingHandle:
	return _listener.forward_below(types, shields)


## See [method PingListener3D.forward_to_group].
func forward_to_group(group: StringName, types := [], shields := false) -> PingHandle:
	return _listener.forward_to_group(group, types, shields)
