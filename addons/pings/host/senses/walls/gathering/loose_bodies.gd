extends RefCounted
## Finds the bodies that were made on the physics server, as those of terrain plugins are.
##
## Nothing lists those, so it asks what lies in a box, and splits a box that holds too much.

const _Caster := preload("../caster.gd")
const _Kinds := preload("../../../tables/node_kinds.gd")

# Half the side of the first box, in metres and in pixels.
const _REACH := 16384.0
const _REACH_2D := 1048576.0
# Godot Physics looks at no more than twice as many shapes for one query.
const _MOST_SHAPES := 1024
const _MOST_BOXES := 4096


## The results of [code]intersect_shape[/code], one for each of their shapes.
static func in_world(world: Resource) -> Array:
	var is_3d := world is World3D
	if _Caster.is_threaded(is_3d) and not Engine.is_in_physics_frame():
		return []
	var query: RefCounted = (
		PhysicsShapeQueryParameters3D.new() if is_3d else PhysicsShapeQueryParameters2D.new()
	)
	query.shape = BoxShape3D.new() if is_3d else RectangleShape2D.new()
	var reach := Vector3.ONE * _REACH if is_3d else Vector3(_REACH_2D, _REACH_2D, 0)
	var boxes: Array[AABB] = [AABB(-reach, 2 * reach)]
	var found := {}
	for box in boxes:
		var middle := box.get_center()
		query.shape.size = box.size if is_3d else Vector2(box.size.x, box.size.y)
		query.transform.origin = middle if is_3d else Vector2(middle.x, middle.y)
		var results: Array = world.direct_space_state.intersect_shape(query, _MOST_SHAPES)
		for result: Dictionary in results.filter(_is_loose):
			found[[result.rid, result.shape]] = result
		if results.size() == _MOST_SHAPES and boxes.size() < _MOST_BOXES:
			for corner in range(0, 8, 1 if is_3d else 2):
				boxes.append(AABB(middle, box.get_endpoint(corner) - middle).abs())
	# In the order in which they were made, which is the same on each run.
	found.sort()
	return found.values()


static func _is_loose(result: Dictionary) -> bool:
	var node := result.collider as Node
	if node and _Kinds.is_body(node):
		return node.get_rid() != result.rid
	return not (node and (_Kinds.is_fixed(node) or node.is_class("SoftBody3D")))
