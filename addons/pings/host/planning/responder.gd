@tool
extends "../tables/entry.gd"
## A responder node, or a bare [code]on[/code] call, with all its handlers.

const _Chain := preload("chain.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")
const _Handlers := preload("handlers.gd")
const _Tables := preload("../tables/tables.gd")

## Null for a bare call.
var node: Node
## The instance id of what a ping's log names for it.
var who := 0
var name := ""
var listener: _Chain
var rank := 0
## The instance id of the listener node that gave it that rank.
var ranked_by := 0

var _tables: _Tables
var _all_handlers: _Handlers
var _handlers: Dictionary[_Handler, bool] = {}
# A node's handlers, by their `call_hash`.
var _alike: Dictionary[int, Dictionary] = {}
var _deepest := _HandlerChecks.UNKNOWN_DEPTH


func _init(own_node: Node = null) -> void:
	node = own_node


## Returns null after an error.
func add_handler(type: Variant, callable: Callable, options: Dictionary) -> _Handler:
	if not _tables:
		_tables = listener.tables if listener and listener.is_registered else _Tables.find()
	if not (_tables and _Checks.main_thread("on")):
		return null
	_all_handlers = _tables.registries.Handlers
	if not _all_handlers.checks.check(type, callable, options):
		return null
	var handler := _Handler.new()
	handler.responder = self
	handler.remover = _remove_handler if node else remove.unbind(1)
	handler.node = node
	handler.callable = callable
	handler.type = type
	handler.type_id = _tables.types.id_of(type)
	handler.options = options.duplicate()
	handler.depth = _depth_of(callable)
	_tie_to_owner(handler)
	if not is_registered:
		who = node.get_instance_id() if node else handler.handle.get_instance_id()
		name = str(callable)
		_tables.registries.Responders.register(self)
	_all_handlers.register(handler)
	_handlers[handler] = true
	_deepest = maxi(_deepest, handler.depth)
	if node:
		_find_shared_method(handler)
	_all_handlers.refresh(handler, _is_active())
	return handler


## Makes two of its handlers one method, which runs once a pulse.
func share_method(handler: _Handler, other: _Handler) -> void:
	handler.method = other.method if other.method else handler.id
	other.method = handler.method
	_all_handlers.refresh(other, _is_active())
	_all_handlers.refresh(handler, _is_active())


func remove() -> void:
	_handlers.keys().map(_remove_handler)
	detach()
	super()


## Takes it off its listener.
func detach() -> void:
	if listener:
		listener.responders.erase(self)
	listener = null
	changed()


## Tells the core of a new listener, rank or state.
func changed() -> void:
	super()
	refresh()


## Call after a change to a property that its handlers take as an option.
func options_changed() -> void:
	for handler in _handlers:
		handler.changed()
	refresh()


## Brings the flags that the delivery loop reads up to date.
func refresh() -> void:
	for handler in _handlers:
		_all_handlers.refresh(handler, _is_active())


## What a save knows a bare call by; empty if it wasn't given a key.
func key() -> String:
	return _handlers.keys()[0].options.get("key", "") if _handlers else ""


func describe() -> String:
	return str(node.name) if is_instance_valid(node) else name


func row() -> Dictionary:
	var is_attached: bool = listener and (node == null or node.enabled)
	return {name = describe(), listener = listener.id if is_attached else 0, rank = rank}


func _is_active() -> bool:
	return listener and listener.is_listening and (node == null or node.enabled)


# Finds the handlers that are the same method as a new one, and could get the same pulse.
func _find_shared_method(handler: _Handler) -> void:
	handler.call_hash = hash([handler.callable, handler.callable.get_bound_arguments()])
	var alike: Dictionary = _alike.get_or_add(handler.call_hash, {})
	var same: Array[_Handler] = []
	for other: _Handler in alike:
		if handler.is_same_call(other):
			same.append(other)
			if other.method:
				break  # It stands for all that share its method.
	alike[handler] = true
	if same and (same[-1].method or same.any(handler.may_overlap)):
		for other in same:
			share_method(handler, other)


func _remove_handler(handler: _Handler) -> void:
	_handlers.erase(handler)
	if node and _alike[handler.call_hash].erase(handler) and not _alike[handler.call_hash]:
		_alike.erase(handler.call_hash)
	_all_handlers.refresh(handler, false)
	if handler.is_registered:
		_all_handlers.unregister(handler)
	if handler.owner:
		handler.owner.dependents.erase(handler)


func _tie_to_owner(handler: _Handler) -> void:
	var home := node if node else listener.node
	var object := handler.callable.get_object()
	var owner: Object = handler.options.get("owner", object)
	if owner is Node and owner != home:
		handler.owner = _tables.anchors.anchor_of(owner)
		handler.owner.dependents.set(handler, true)
	handler.lasts = (object is Script or object == home) and not handler.owner


# A lambda's class can't be known, so it stays behind what was registered before it.
func _depth_of(callable: Callable) -> int:
	var depth := _HandlerChecks.UNKNOWN_DEPTH
	if node and callable.get_object() == node:
		depth = _all_handlers.checks.depth_of(callable)
	return _deepest if depth == _HandlerChecks.UNKNOWN_DEPTH else depth
