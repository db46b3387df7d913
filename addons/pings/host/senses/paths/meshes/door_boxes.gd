@tool
extends RefCounted
## The boxes that a door's shapes fill. Each is a transform of the cube from -1 to 1, in the door's
## own space. In 2D its z is zero.

const _Kinds := preload("../../../tables/node_kinds.gd")

# Any shape but a box counts only if it is a sheet, this much thinner than wide, with no hole in it.
const _SHEET := 0.4
const _NARROWEST_HOLE := 0.4
const _MOST_SAMPLES := 64
const _THINNEST := 0.001


## Those of the shapes that are enabled, or with [param all] of every one.
static func of(door: Node, all := false) -> Array[Transform3D]:
	var boxes: Array[Transform3D] = []
	if _Kinds.is_csg(door):
		var bounds: AABB = door.get_aabb()
		if (all or door.use_collision) and _is_sheet(bounds):
			if _has_no_hole(bounds, door.bake_collision_shape().get_faces()):
				boxes.append(_filling(bounds))
		return boxes
	for holder: int in door.get_shape_owners():
		var count: int = door.shape_owner_get_shape_count(holder)
		for index in count if all or not door.is_shape_owner_disabled(holder) else 0:
			var shape: Resource = door.shape_owner_get_shape(holder, index)
			var box: Variant = _box_of_3d(shape) if shape is Shape3D else _box_of_2d(shape)
			if box != null:
				boxes.append(in_3d(door.shape_owner_get_transform(holder)) * box)
	return boxes


static func in_3d(at: Variant) -> Transform3D:
	if at is Transform3D:
		return at
	var origin := Vector3(at.origin.x, at.origin.y, 0.0)
	return Transform3D(
		Vector3(at.x.x, at.x.y, 0.0), Vector3(at.y.x, at.y.y, 0.0), Vector3.ZERO, origin
	)


static func _box_of_3d(shape: Shape3D) -> Variant:
	if shape is BoxShape3D:
		return _filling(AABB(-shape.size / 2.0, shape.size))
	if shape is not ConvexPolygonShape3D and shape is not ConcavePolygonShape3D:
		return null
	var is_convex := shape is ConvexPolygonShape3D
	var points: PackedVector3Array = shape.points if is_convex else shape.get_faces()
	var bounds := AABB(points[0], Vector3.ZERO) if points else AABB()
	for point in points:
		bounds = bounds.expand(point)
	if _is_sheet(bounds) and (is_convex or _has_no_hole(bounds, points)):
		return _filling(bounds)
	return null


static func _box_of_2d(shape: Shape2D) -> Variant:
	if shape is SegmentShape2D:
		var half: Vector2 = (shape.b - shape.a) / 2.0
		return in_3d(Transform2D(half, half.orthogonal().normalized() * 0.1, shape.a + half))
	var bounds := shape.get_rect()
	var size := bounds.size
	if shape is RectangleShape2D or minf(size.x, size.y) < _SHEET * maxf(size.x, size.y):
		var halves := (size / 2.0).maxf(0.1)
		return in_3d(Transform2D(0.0, halves, 0.0, bounds.get_center()))
	return null


static func _filling(bounds: AABB) -> Transform3D:
	return Transform3D(Basis.from_scale((bounds.size / 2.0).maxf(_THINNEST)), bounds.get_center())


static func _is_sheet(bounds: AABB) -> bool:
	var sides := [bounds.size.x, bounds.size.y, bounds.size.z]
	sides.sort()
	return sides[0] < _SHEET * minf(sides[1], 2.0)


# Or the box round a wall would shut its doorway.
static func _has_no_hole(bounds: AABB, faces: PackedVector3Array) -> bool:
	var mesh := TriangleMesh.new()
	if faces.is_empty() or not mesh.create_from_faces(faces):
		return false
	var through := bounds.get_shortest_axis() * (bounds.get_shortest_axis_size() + 1.0)
	for axis in 3:
		var count := mini(int(bounds.size[axis] / _NARROWEST_HOLE), _MOST_SAMPLES)
		for sample in count:
			var point := bounds.position + bounds.size * 0.41
			point[axis] = bounds.position[axis] + bounds.size[axis] * (sample + 0.47) / count
			if mesh.intersect_segment(point - through, point + through).is_empty():
				return false
	return true
