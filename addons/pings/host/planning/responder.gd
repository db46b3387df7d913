@tool
extends "../tables/entry.gd"
## A responder node, or a bare [code]on[/code] call, with all its handlers.

const _Checks := preload("../../protocol/checks.gd")
const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")
const _Host := preload("../host.gd")
const _Listener := preload("listener.gd")
const _Twins := preload("twins.gd")

## Null for a bare call.
var node: Node
## The instance id of what a ping's log names for it.
var who := 0
var name := ""
var listener: _Listener
var rank := 0
## The instance id of the listener node that gave it that rank.
var ranked_by := 0
var is_enabled := true
## What its handlers take where they don't say otherwise.
var options := {}

var _host: _Host
var _handlers: Dictionary[_Handler, bool] = {}
# Null for a bare call, which has one handler.
var _twins: _Twins
var _deepest := _HandlerChecks.UNKNOWN_DEPTH


func _init(own_node: Node = null) -> void:
	node = own_node
	_twins = _Twins.new() if node else null


## Returns null after an error.
func add_handler(type: Variant, callable: Callable, own_options: Dictionary) -> _Handler:
	_host = _host if _host else _Host.find()
	if not (_host and _Checks.main_thread("on")):
		return null
	if not _host.handler_checks.check(type, callable, own_options):
		return null
	var handler := _Handler.new()
	handler.responder = self
	handler.callable = callable
	handler.type_id = _host.types.id_of(type)
	handler.options = own_options.duplicate()
	handler.depth = _depth_of(callable)
	_tie_to_owner(handler, own_options.get("owner", callable.get_object()))
	if not is_registered:
		who = node.get_instance_id() if node else handler.handle.get_instance_id()
		name = str(callable)
		_host.responders.register(self)
	_host.handlers.register(handler)
	_handlers[handler] = true
	_deepest = maxi(_deepest, handler.depth)
	if _twins:
		_twins.add(handler, type)
	refresh_handler(handler)
	return handler


func remove_handler(handler: _Handler) -> void:
	_handlers.erase(handler)
	if _twins:
		_twins.remove(handler)
	handler.is_active = false
	_host.handlers.unregister(handler)
	if handler.owner:
		handler.owner.dependents.erase(handler)
	if not node:
		remove()


func remove() -> void:
	for handler: _Handler in _handlers.keys():
		remove_handler(handler)
	attach(null)
	if _host:
		_host.responders.unregister(self)


## Moves it to a listener, or to none. It stays the same responder, with all it has acknowledged.
func attach(new_listener: _Listener) -> void:
	if listener:
		listener.forget_responder(self)
	listener = new_listener
	if listener:
		listener.add_responder(self)
	changed()


## Tells the core of a new listener, rank or state.
func changed() -> void:
	if is_registered:
		_host.responders.changed(self)
		refresh()


func set_option(option: StringName, value: Variant) -> void:
	options[option] = value
	for handler in _handlers:
		_host.handlers.changed(handler)
	refresh()


## Brings the flags that the delivery loop reads up to date.
func refresh() -> void:
	for handler in _handlers:
		refresh_handler(handler)


## What a save knows a bare call by; empty if it wasn't given a key.
func key() -> String:
	return _handlers.keys()[0].options.get("key", "") if _handlers else ""


func describe() -> String:
	return str(node.name) if is_instance_valid(node) else name


func row() -> Dictionary:
	return {
		name = describe(), listener = listener.id if listener and is_enabled else 0, rank = rank
	}


func refresh_handler(handler: _Handler) -> void:
	var is_active := is_enabled and listener != null and listener.is_listening
	handler.is_active = is_active
	handler.is_threaded = handler.option(&"threaded")
	var object := handler.callable.get_object()
	var lasts := object is Script or object == _home()
	handler.is_plain = lasts and not handler.is_threaded and handler.owner == null
	# The native loop can watch one object, so an owner must be the callable's own.
	var watched := handler.owner.object_id if handler.owner else 0
	var object_id := handler.callable.get_object_id()
	if is_active and not handler.is_threaded and (watched in [0, object_id] or object is Script):
		_host.handlers.offer(handler, handler.callable, watched if watched else object_id)
	else:
		_host.handlers.withhold(handler)


func _home() -> Node:
	return node if node else listener.node if listener else null


func _tie_to_owner(handler: _Handler, owner: Object) -> void:
	if owner is Node and owner != _home():
		handler.owner = _host.anchors.anchor_of(owner)
		handler.owner.dependents[handler] = true


# A lambda's class can't be known, so it stays behind what was registered before it.
func _depth_of(callable: Callable) -> int:
	var depth := _HandlerChecks.UNKNOWN_DEPTH
	if node and callable.get_object() == node:
		depth = _host.handler_checks.depth_of(callable)
	return _deepest if depth == _HandlerChecks.UNKNOWN_DEPTH else depth
