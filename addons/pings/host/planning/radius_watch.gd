@tool
extends RefCounted
## The listeners whose radius comes from a shape.

# Replacing a CollisionShape's shape sends no signal, so each flush looks at a few.
const _LOOKS_A_FLUSH := 16

var _watched: Dictionary[RefCounted, bool] = {}
var _unseen := []


func watch(listener: RefCounted, comes_from_shape: bool) -> void:
	if comes_from_shape:
		_watched[listener] = true
	else:
		_watched.erase(listener)


func look() -> void:
	if _watched.is_empty():
		return
	if _unseen.is_empty():
		_unseen = _watched.keys()
	for _look in mini(_LOOKS_A_FLUSH, _unseen.size()):
		var listener: RefCounted = _unseen.pop_back()
		if listener.is_registered:
			listener.check_radius()


func close() -> void:
	_watched.clear()
	_unseen.clear()
