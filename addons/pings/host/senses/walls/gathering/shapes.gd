extends RefCounted
## The columns of Shapes in pings_py/formats/colliders, with each shape in them once.

## Stands for a shape that no ray meets, or for which there is no room.
const NONE := -1

## How many more points and numbers it takes.
var room := INF

var _kinds := PackedStringArray()
var _numbers := []
# By kind and numbers, and by the shape in its physics server.
var _rows: Dictionary[Array, int] = {}
var _known: Dictionary[RID, int] = {}


## Of a Shape3D or a Shape2D.
func row_of(shape: Resource) -> int:
	if shape and _known.has(shape.get_rid()):
		return _known[shape.get_rid()]
	# It is an error to ask the server of one that has been given no points.
	var is_empty := func(list: String) -> bool: return list in shape and shape[list].is_empty()
	if not shape or ["data", "points", "segments"].any(is_empty):
		return NONE
	return row_in_server(shape.get_rid(), shape is Shape3D)


func row_in_server(shape: RID, is_3d: bool) -> int:
	if not _known.has(shape):
		var described := _describe_3d(shape) if is_3d else _describe_2d(shape)
		_known[shape] = add(described[0], described[1]) if described else NONE
	return _known[shape]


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


static func _describe_3d(shape: RID) -> Array:
	var data: Variant = PhysicsServer3D.shape_get_data(shape)
	var described := []
	match PhysicsServer3D.shape_get_type(shape):
		PhysicsServer3D.SHAPE_BOX:
			described = ["box", PackedVector3Array([2 * data])]
		PhysicsServer3D.SHAPE_SPHERE:
			described = ["capsule", [data, 2 * data]]
		PhysicsServer3D.SHAPE_CAPSULE:
			described = ["capsule", [data.radius, data.height]]
		PhysicsServer3D.SHAPE_CYLINDER:
			described = ["cylinder", [data.radius, data.height]]
		PhysicsServer3D.SHAPE_CONVEX_POLYGON:
			described = ["convex", data]
		PhysicsServer3D.SHAPE_CONCAVE_POLYGON:
			described = ["mesh", data.faces]
		PhysicsServer3D.SHAPE_HEIGHTMAP:
			var size := PackedFloat32Array([data.width, data.depth])
			described = ["heights", size + PackedFloat32Array(data.heights)]
		PhysicsServer3D.SHAPE_WORLD_BOUNDARY:
			# Jolt puts the plane on the other side of the origin.
			var is_jolt: bool = ProjectSettings.get(&"physics/3d/physics_engine") == "Jolt Physics"
			described = ["boundary", [data.x, data.y, data.z, -data.d if is_jolt else data.d]]
	return described


static func _describe_2d(shape: RID) -> Array:
	var data: Variant = PhysicsServer2D.shape_get_data(shape)
	var described := []
	match PhysicsServer2D.shape_get_type(shape):
		PhysicsServer2D.SHAPE_RECTANGLE:
			described = ["rectangle", PackedVector2Array([2 * data])]
		PhysicsServer2D.SHAPE_CIRCLE:
			described = ["capsule_2d", [data, 2 * data]]
		PhysicsServer2D.SHAPE_CAPSULE:
			# Godot gives the radius and the height in another order than it takes them.
			described = ["capsule_2d", [minf(data.x, data.y), maxf(data.x, data.y)]]
		PhysicsServer2D.SHAPE_CONVEX_POLYGON:
			described = ["polygon", data]
		PhysicsServer2D.SHAPE_CONCAVE_POLYGON:
			described = ["lines", data]
		PhysicsServer2D.SHAPE_SEGMENT:
			described = ["lines", PackedVector2Array([data.position, data.size])]
		PhysicsServer2D.SHAPE_WORLD_BOUNDARY:
			described = ["boundary_2d", [data[0].x, data[0].y, data[1]]]
	return described
