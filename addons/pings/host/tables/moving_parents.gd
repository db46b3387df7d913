@tool
extends RefCounted
## Watches the parents of rooms and portals, such as a lift or a train.
##
## Godot tells a node that its parent has moved only between passes, too late for this tick's step.
## So each step reads every parent's transform, once however many children it has.

var parents: Array[Node] = []

var _transforms := []
# For each parent: by the instance id of a child, what to call when it has moved.
var _children: Array[Dictionary] = []
var _index_of: Dictionary[Node, int] = {}


## [param node] has entered the tree.
func add(node: Node, on_move: Callable) -> void:
	var parent := node.get_parent()
	if not (parent is Node3D or parent is CanvasItem):
		return
	if not _index_of.has(parent):
		_index_of[parent] = parents.size()
		parents.append(parent)
		_transforms.append(parent.get_global_transform())
		_children.append({})
	_children[_index_of[parent]][node.get_instance_id()] = on_move


## [param node] is leaving the tree.
func remove(node: Node) -> void:
	var parent := node.get_parent()
	var index: int = _index_of.get(parent, -1)
	if index < 0:
		return
	_children[index].erase(node.get_instance_id())
	if _children[index].is_empty():
		_index_of[parents[-1]] = index
		_index_of.erase(parent)
		for column: Array in [parents, _transforms, _children]:
			column[index] = column[-1]
			column.pop_back()


func poll() -> void:
	var index := 0
	for parent in parents:
		if parent.get_global_transform() != _transforms[index]:
			_follow(index)
		index += 1


## For a node whose row is made between polls, or a parent that then went back would seem still.
func poll_parent_of(node: Node) -> void:
	if _index_of.has(node.get_parent()):
		_follow(_index_of[node.get_parent()])


func _follow(index: int) -> void:
	var now: Variant = parents[index].get_global_transform()
	# NaN differs from itself, and is reported once, not on every step.
	if now != _transforms[index] and (now.is_finite() or _transforms[index].is_finite()):
		_transforms[index] = now
		for on_move: Callable in _children[index].values():
			on_move.call()
