@tool
extends "../tables/registry.gd"
## All listeners, with a watch on those whose radius may come from a shape.

const _NodeEntry := preload("../tables/node_entry.gd")

# Replacing a CollisionShape's shape sends no signal, so each flush looks at a few.
const _LOOKS_A_FLUSH := 16

## Those that have a CollisionShape, each with the radius that the core has.
var shaped: Dictionary[_NodeEntry, float] = {}

var _unseen := []


func _init() -> void:
	super("Listeners")


func poll_shapes() -> void:
	if _unseen.is_empty():
		_unseen = shaped.keys()
	for _look in mini(_LOOKS_A_FLUSH, _unseen.size()):
		var listener: _NodeEntry = _unseen.pop_back()
		if shaped.has(listener) and listener.node.radius != shaped[listener]:
			changed(listener)


func close() -> void:
	super()
	shaped.clear()
	_unseen.clear()
