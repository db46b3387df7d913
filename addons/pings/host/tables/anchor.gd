@tool
extends "entry.gd"
## An object's identity in the core.

const _Entry := preload("entry.gd")
const _Places := preload("places.gd")

var object_id: int
## They are removed when the object is freed.
var dependents: Dictionary[_Entry, bool] = {}
## Whether its position is read once and not polled.
var is_static := false


func _init(object: Object) -> void:
	object_id = object.get_instance_id()
	if object is Node:
		(object as Node).tree_entered.connect(changed)
		(object as Node).tree_exiting.connect(changed)
		(object as Node).tree_exited.connect(changed)  # A flush may come between the two.


func look() -> void:
	if not is_instance_id_valid(object_id):
		remove()


func row() -> Dictionary:
	var object := instance_from_id(object_id)
	var node := object as Node
	# Nothing tells of a node that is freed outside the tree.
	if node and not node.is_inside_tree():
		registry.watched[self] = true
	else:
		registry.watched.erase(self)
	var parent := node.get_parent() if node else null
	return row_of(object, registry.anchor_of(parent).id if parent else 0, is_static)


## Only a row that [param stays] has the object's place in it; the core asks for that of any other.
static func row_of(object: Object, parent_id: int, stays: bool) -> Dictionary:
	var node := object as Node
	var present := node.is_inside_tree() if node else object != null
	var placed := present and _Places.has_place(node)
	return {
		name = str(node.name) if node else object.get_class() if object else "",
		parent = parent_id,
		space = _Places.space_of(node, node is CanvasItem) if placed else 0,
		position = _Places.position_of(node) if placed and stays else Vector3.ZERO,
		facing = _Places.facing_of(node) if placed and stays else Vector3.ZERO,
		placed = placed,
		polled = placed and not stays,
		present = present,
	}
