@tool
extends RefCounted
## Something that a ray has hit, as a wall.

const _Kinds := preload("../../tables/node_kinds.gd")
const _Places := preload("../../tables/places.gd")

const _CONCAVE := ["ConcavePolygonShape3D", "HeightMapShape3D", "ConcavePolygonShape2D"]

var rid: RID
## Null if it was made on the physics server.
var node: Node
## What it lets through; at 1 it is no wall.
var transmission := 0.0
## Colliders that share this are pieces of one wall.
var wall: int
var name := "a collider with no node"
## Whether it is one convex shape, which no ray can cross twice.
var is_convex := false
var is_map := false
var is_area := false


## [param transmissions] are those of the PingWalls, by the instance ids of their parents.
func _init(hit: Dictionary, transmissions: Dictionary[int, float]) -> void:
	rid = hit.rid
	node = hit.collider as Node
	wall = rid.get_id()
	if not node:
		return
	wall = node.get_instance_id()
	is_area = _Kinds.is_area(node)
	if is_area:
		# Only its own PingWall counts, or the trigger of every door would be a wall.
		transmission = transmissions.get(wall, 1.0)
	else:
		is_map = _Kinds.is_map(node)
		_look_upwards(transmissions)
	if transmission < 1.0:
		name = _path_in_scene()
		is_convex = transmission > 0.0 and _has_one_convex_shape()


func _has_one_convex_shape() -> bool:
	if node is not CollisionObject3D and node is not CollisionObject2D:
		return false
	var owners: PackedInt32Array = node.get_shape_owners()
	if owners.size() != 1 or node.shape_owner_get_shape_count(owners[0]) != 1:
		return false
	return node.shape_owner_get_shape(owners[0], 0).get_class() not in _CONCAVE


func _look_upwards(transmissions: Dictionary[int, float]) -> void:
	var above := node
	while above:
		if transmissions.has(above.get_instance_id()):
			wall = above.get_instance_id()
			transmission = transmissions[wall]
			return
		if not is_map and _Kinds.is_character(above):
			transmission = 1.0
			return
		above = above.get_parent()


func _path_in_scene() -> String:
	var path := str(node.name)
	var above := node.get_parent()
	while not _Places.is_level(above):
		path = str(above.name) + "/" + path
		above = above.get_parent()
	return path
