@tool
extends RefCounted
## A PingPythonComponent, as its Python object sees it. Each `on_` method is an effect of that.

const _Bodies := preload("../senses/bodies.gd")
const _Component := preload("../activation/component.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Handler := preload("../planning/handler.gd")
const _Places := preload("../tables/places.gd")
const _Responder := preload("../planning/responder.gd")

var node: Node
## What Python knows it by: its node's instance id.
var key: int
var component: _Component
## By Python's index for each.
var handlers: Dictionary[int, _Handler] = {}
## Null until it is asked for, and again once the node has moved.
var known_body: Node
var is_being_made := false

var _responder: _Responder
var _deliver: Callable
var _call_twin: Callable


## [param deliver] is the node's own method, so that Python's handlers rank with its script's.
func _init(own: _Component, responder: _Responder, deliver: Callable, call_twin: Callable) -> void:
	component = own
	node = own.node
	key = own.node_id
	_responder = responder
	_deliver = deliver
	_call_twin = call_twin


func body() -> Node:
	if not is_instance_valid(known_body):
		known_body = _Bodies.body_of_component(node)
	return known_body


func position() -> Vector3:
	return _Places.position_of(known_body) if _is_placed() else Vector3.ZERO


## The fields with which a call names it.
func about() -> Dictionary:
	return {key = key, position = position()}


## [param first] is the index of the first handler that has the same method.
func add_handler(index: int, first: int, type: Script, options: Dictionary) -> void:
	# An object that is made anew after a fault asks again, and keeps the rows that it has.
	if handlers.has(index):
		return
	var handler := _responder.add_handler(type, _deliver.bind(index), options)
	if handler and handlers.has(first):
		_responder.share_method(handler, handlers[first])
	if handler:
		handlers[index] = handler


func on_call(to: int, method: StringName, arguments: Array) -> void:
	_call_twin.call(component, to, method, arguments)


func on_rules(conditions: int, ignores_ai: int, pre_physics: int) -> void:
	for slot in _Constants.UPDATE_SLOTS:
		node.set_update(slot, conditions >> 8 * slot & 0xFF, not ignores_ai >> slot & 1)
	node.pre_physics = pre_physics


func on_move(to: Vector3) -> void:
	if _is_placed():
		known_body.global_position = to if known_body is Node3D else Vector2(to.x, to.y)


func on_signal(name: StringName, arguments: Array) -> void:
	if node.get_script().has_script_signal(name) and name not in [&"signalled", &"pinged"]:
		node.callv(&"emit_signal", [name] + arguments)
	node.signalled.emit(name, arguments)


# Asked twice a tick for each of a crowd, so the usual answer comes without a further call.
func _is_placed() -> bool:
	return (body() is Node3D or _Places.has_place(known_body)) and known_body.is_inside_tree()
