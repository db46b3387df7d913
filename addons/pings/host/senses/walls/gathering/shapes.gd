extends RefCounted
## The columns of Shapes in pings_py/formats/colliders, with each shape in them once.

## Stands for a shape that no ray meets, or for which there is no room.
const NONE := -1

## How many more points and numbers it takes.
var room := INF

var _kinds := PackedStringArray()
var _numbers := []
# By kind and numbers, and by resource.
var _rows: Dictionary[Array, int] = {}
var _known: Dictionary[Resource, int] = {}


## Of a Shape3D or a Shape2D.
func row_of(shape: Resource) -> int:
	if shape and not _known.has(shape):
		var described := _describe_3d(shape) if shape is Shape3D else _describe_2d(shape)
		_known[shape] = add(described[0], described[1]) if described else NONE
	return _known[shape] if shape else NONE


## [param numbers] is an array of them, or a packed one of points.
func add(kind: String, numbers: Variant) -> int:
	var key := [kind, PackedFloat32Array(numbers) if numbers is Array else numbers]
	if not _rows.has(key):
		if numbers.size() > room:
			return NONE
		room -= numbers.size()
		_rows[key] = _kinds.size()
		_kinds.append(kind)
		_numbers.append(key[1])
	return _rows[key]


func to_fields() -> Dictionary:
	return {kind = _kinds, numbers = _numbers}


static func _describe_3d(shape: Shape3D) -> Array:
	var described := []
	if shape is BoxShape3D:
		described = ["box", PackedVector3Array([shape.size])]
	elif shape is SphereShape3D:
		described = ["capsule", [shape.radius, 2 * shape.radius]]
	elif shape is CapsuleShape3D:
		described = ["capsule", [shape.radius, shape.height]]
	elif shape is CylinderShape3D:
		described = ["cylinder", [shape.radius, shape.height]]
	elif shape is ConvexPolygonShape3D:
		described = ["convex", shape.points]
	elif shape is ConcavePolygonShape3D:
		described = ["mesh", shape.get_faces()]
	elif shape is HeightMapShape3D:
		described = ["heights", PackedFloat32Array([shape.map_width, shape.map_depth])]
		described[1] += shape.map_data
	elif shape is WorldBoundaryShape3D:
		described = ["boundary", [shape.plane.x, shape.plane.y, shape.plane.z, shape.plane.d]]
	return described


static func _describe_2d(shape: Shape2D) -> Array:
	var described := []
	if shape is RectangleShape2D:
		described = ["rectangle", [shape.size.x, shape.size.y]]
	elif shape is CircleShape2D:
		described = ["capsule_2d", [shape.radius, 2 * shape.radius]]
	elif shape is CapsuleShape2D:
		described = ["capsule_2d", [shape.radius, shape.height]]
	elif shape is ConvexPolygonShape2D:
		described = ["polygon", shape.points]
	elif shape is ConcavePolygonShape2D:
		described = ["lines", shape.segments]
	elif shape is SegmentShape2D:
		described = ["lines", PackedVector2Array([shape.a, shape.b])]
	elif shape is WorldBoundaryShape2D:
		described = ["boundary_2d", [shape.normal.x, shape.normal.y, shape.distance]]
	return described
