@tool
extends RefCounted
## Says when a PingWall is where it can do nothing.

const _Kinds := preload("../../tables/node_kinds.gd")


## All that a running game is told, since it may still be building what the wall is meant for.
static func lasting_trouble(parent: Node) -> String:
	if _Kinds.is_csg(parent) and not parent.is_root_shape() and not _has_collider(parent):
		return (
			"A CSG tree is one collider, so a PingWall can't apply to one of its shapes."
			+ " Put it under the tree's root, or make this shape a tree of its own."
		)
	if _Kinds.is_shape(parent):
		return "A PingWall can't apply to one shape of a body. Put it under the body."
	return ""


static func warnings(parent: Node) -> PackedStringArray:
	var trouble := lasting_trouble(parent)
	if trouble:
		return [trouble]
	if _Kinds.is_area(parent):
		return [] if parent.collision_layer else ["Its area is on no layer, so no ping meets it."]
	if _has_collider(parent):
		return []
	if _Kinds.is_csg(parent):
		return ["Its CSG shape has no collision. Turn on Use Collision."]
	return ["There is no collider at or below its parent. Put it under a body, an area or a map."]


static func _has_collider(node: Node) -> bool:
	if _Kinds.is_csg(node) and node.is_root_shape() and node.use_collision:
		return true
	if _Kinds.is_body(node) or _Kinds.is_map(node) or node.is_class("SoftBody3D"):
		return true
	return node.get_children().any(_has_collider)
