@tool
extends RefCounted
## Finds those of a responder's handlers that are one method, and could both get one pulse.

const _Handler := preload("handler.gd")
const _PingTypes := preload("../tables/ping_types.gd")

# By the hash of a callable and its arguments: the handlers, each with its type.
var _alike: Dictionary[int, Dictionary] = {}
var _hashes: Dictionary[_Handler, int] = {}


## Returns the others that the handler must share its method with. One stands for all that do so.
func add(handler: _Handler, type: Script) -> Array[_Handler]:
	_hashes[handler] = hash([handler.callable, handler.callable.get_bound_arguments()])
	var types: Dictionary = _alike.get_or_add(_hashes[handler], {})
	var same: Array[_Handler] = []
	var may_overlap := false
	for other: _Handler in types:
		if _is_same_call(handler.callable, other.callable):
			same.append(other)
			may_overlap = may_overlap or other.method or _may_overlap(types[other], type)
			if other.method:
				break
	types[handler] = type
	if not may_overlap:
		same.clear()
	return same


func remove(handler: _Handler) -> void:
	var key := _hashes[handler]
	_hashes.erase(handler)
	if _alike[key].erase(handler) and _alike[key].is_empty():
		_alike.erase(key)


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
