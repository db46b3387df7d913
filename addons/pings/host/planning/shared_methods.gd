@tool
extends RefCounted
## Finds a responder's handlers that are one method, and could both get one pulse.

const _Handler := preload("handler.gd")
const _PingTypes := preload("../tables/ping_types.gd")

# By the hash of a callable and its arguments: lists of the handlers that are one method, each with
# its type.
var _methods: Dictionary[int, Array] = {}
var _hashes: Dictionary[_Handler, int] = {}
var _share: Callable


## [param share] is given each such handler, with the first that has its method.
func _init(share: Callable) -> void:
	_share = share


func add(handler: _Handler, type: Script) -> void:
	_hashes[handler] = hash([handler.callable, handler.callable.get_bound_arguments()])
	var alike: Array = _methods.get_or_add(_hashes[handler], [])
	for types: Dictionary in alike:
		var first := _first_of(types)
		if not _is_same_call(handler.callable, first.callable):
			continue
		if not first.method and types.values().any(_may_overlap.bind(type)):
			for other: _Handler in types:
				_share.call(other, first)
		if first.method:
			_share.call(handler, first)
		types[handler] = type
		return
	alike.append({handler: type})


func remove(handler: _Handler) -> void:
	if not _hashes.has(handler):
		return
	var alike := _methods[_hashes[handler]]
	for index in alike.size():
		if alike[index].erase(handler) and alike[index].is_empty():
			alike.remove_at(index)
			break
	if alike.is_empty():
		_methods.erase(_hashes[handler])
	_hashes.erase(handler)


static func _first_of(types: Dictionary) -> _Handler:
	for handler: _Handler in types:
		return handler
	return null


# Bound callables are equal whatever their arguments, and two empty arrays are equal too.
static func _is_same_call(one: Callable, other: Callable) -> bool:
	if one != other:
		return false
	var arguments := one.get_bound_arguments()
	var others := other.get_bound_arguments()
	for index in arguments.size():
		if not is_same(arguments[index], others[index]):
			return false
	return true


# A Python type can have two bases.
static func _may_overlap(one: Script, other: Script) -> bool:
	if _PingTypes.inherits(one, other) or _PingTypes.inherits(other, one):
		return true
	return one.has_meta(&"python_key") or other.has_meta(&"python_key")
