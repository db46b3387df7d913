@tool
extends RefCounted
## Watches for level geometry that is in the tree, but not yet in the physics world.

const _Caster := preload("caster.gd")
const _Kinds := preload("../../tables/node_kinds.gd")

# A game that adds geometry in every frame must still get its rays.
const _LONGEST_WAIT := 4

# The instance ids of what has been added since the physics server's last step.
var _added: Dictionary[int, bool] = {}
var _added_after := -1
var _waiting_since := -1


func note(node: Node) -> void:
	if _Kinds.is_fixed(node) or _Kinds.is_shape(node) and _Kinds.is_fixed(node.get_parent()):
		_forget_the_built()
		_added[node.get_instance_id()] = true


## Brings into the physics world what can be, and says whether rays must wait for the rest.
func must_wait() -> bool:
	_forget_the_built()
	var is_unbuilt := false
	for id in _added:
		var node := instance_from_id(id) as Node
		if node and node.is_inside_tree() and not _build(node):
			is_unbuilt = true
	if is_unbuilt and _waiting_since < 0:
		_waiting_since = _added_after
	elif not is_unbuilt or _added_after - _waiting_since >= _LONGEST_WAIT:
		_waiting_since = -1
	return _waiting_since >= 0


func _forget_the_built() -> void:
	var server_steps := Engine.get_physics_frames() - int(Engine.is_in_physics_frame())
	if server_steps != _added_after:
		_added_after = server_steps
		_added.clear()


# Returns whether it could.
func _build(node: Node) -> bool:
	if _Kinds.is_csg(node):
		return not node.use_collision
	if _Kinds.is_map(node) or node is AnimatableBody3D or node is AnimatableBody2D:
		return false
	node.force_update_transform()  # It may have been placed after it was added.
	return not _Caster.is_threaded(node is Node3D)
