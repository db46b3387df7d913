@tool
extends RefCounted
## Where nodes are, in the core's terms: 2D lies in the plane z = 0, and a space is a world's id.


static func has_place(object: Object) -> bool:
	return object is Node3D or object is Node2D or object is Control


## For a node that has a place and is in the tree.
static func position_of(node: Node) -> Vector3:
	if node is Node3D:
		return (node as Node3D).global_position
	return from_2d((node as CanvasItem).get_global_transform().origin)


## The direction in which a node looks: -Z in 3D, +X in 2D.
static func facing_of(node: Node) -> Vector3:
	if node is Node3D:
		return -(node as Node3D).global_basis.z
	return from_2d((node as CanvasItem).get_global_transform().x)


## Whether a node is a whole level or screen, and not an object in one.
static func is_level(node: Node) -> bool:
	return node == null or node is Viewport or node.get_parent() is Viewport


static func from_2d(point: Vector2) -> Vector3:
	return Vector3(point.x, point.y, 0.0)


## The world of the object's viewport, or of the root's if it is in none.
static func space_of(object: Object, is_2d: bool) -> int:
	var node := object as Node
	var viewport := node.get_viewport() if node else null
	if not viewport:
		viewport = (Engine.get_main_loop() as SceneTree).get_root()
	return world_of(viewport, is_2d)


static func world_of(viewport: Viewport, is_2d: bool) -> int:
	var world: Resource = viewport.find_world_2d() if is_2d else viewport.find_world_3d()
	return world.get_instance_id() if world else 0
