@tool
extends RefCounted
## Something that a ray has hit, as a wall. A map is one, however many bodies it has.

const _Kinds := preload("../../tables/node_kinds.gd")
const _Places := preload("../../tables/places.gd")
const _TileShares := preload("tile_shares.gd")

# The depth of a 2D box, as far as rays in its plane can tell.
const _ENDLESS := 1e4

## Null if it was made on the physics server.
var node: Node
## What it lets through; at 1 it is no wall.
var transmission := 0.0
## Null unless it is a map whose tiles have their own shares. [member transmission] is then 0.
var tiles: _TileShares
## Colliders that share this are pieces of one wall.
var wall: int
## Whether its PingWall is above it, and so may have other pieces.
var is_piece := false
var name := "a collider with no node"
var is_map := false
var is_area := false
## What the sweep has found it to be, for each end of a ray that has hit it.
var verdicts: Dictionary[int, int] = {}


## [param transmissions] are those of the PingWalls, by the instance ids of their parents, for the
## RaySense [param sense].
func _init(hit: Node, transmissions: Dictionary[int, float], sense: int) -> void:
	node = hit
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
	if is_map and _TileShares.has_shares(node, sense):
		tiles = _TileShares.new(node, sense, transmission)
		transmission = 0.0
	if transmission < 1.0:
		name = _path_in_scene()


## Whether it lets nothing through at a point just inside it.
func is_solid_at(point: Vector3) -> bool:
	return (tiles.at(point) if tiles else transmission) == 0.0


## Whether it is one convex shape, which no ray can cross twice. That may change at any time.
func is_convex() -> bool:
	var server: Object = PhysicsServer3D if node is Node3D else PhysicsServer2D
	var shape := _only_shape(server)
	# The concave kinds come after this one.
	return shape.is_valid() and server.shape_get_type(shape) <= server.SHAPE_CONVEX_POLYGON


## For a body that is one box, its centre and axes as native/blockers.h has them. Otherwise empty.
func box() -> PackedVector3Array:
	var is_3d := node is Node3D
	var server: Object = PhysicsServer3D if is_3d else PhysicsServer2D
	var shape := RID() if is_area else _only_shape(server)
	var kind: int = PhysicsServer3D.SHAPE_BOX if is_3d else PhysicsServer2D.SHAPE_RECTANGLE
	if not shape.is_valid() or server.shape_get_type(shape) != kind:
		return []
	var half: Variant = server.shape_get_data(shape)
	var place: Variant = server.body_get_state(node.get_rid(), server.BODY_STATE_TRANSFORM)
	place *= server.body_get_shape_transform(node.get_rid(), 0)
	var spatial := Transform3D(place)
	var sides := (
		spatial.basis * Basis.from_scale(half if is_3d else Vector3(half.x, half.y, _ENDLESS))
	)
	# The engines disagree on a box that is sheared.
	if not sides.determinant() or not _is_square(spatial.basis):
		return []
	var axes := sides.inverse().transposed()
	return [spatial.origin, axes.x, axes.y, axes.z]


static func _is_square(basis: Basis) -> bool:
	return is_zero_approx(
		absf(basis.x.dot(basis.y)) + basis.x.cross(basis.y).cross(basis.z).length()
	)


func _only_shape(server: Object) -> RID:
	if node is not CollisionObject3D and node is not CollisionObject2D:
		return RID()
	var rid: RID = node.get_rid()
	if (server.area_get_shape_count(rid) if is_area else server.body_get_shape_count(rid)) != 1:
		return RID()
	return server.area_get_shape(rid, 0) if is_area else server.body_get_shape(rid, 0)


func _look_upwards(transmissions: Dictionary[int, float]) -> void:
	var above := node
	while above:
		if transmissions.has(above.get_instance_id()):
			wall = above.get_instance_id()
			transmission = transmissions[wall]
			is_piece = above != node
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
