@tool
extends RefCounted
## The rows of the core's WallSpans, as they are found.

const _Collider := preload("collider.gd")

var _ray := PackedInt32Array()
var _wall := PackedInt64Array()
var _enters := PackedFloat64Array()
var _leaves := PackedFloat64Array()
var _transmission := PackedFloat64Array()
var _is_own := PackedByteArray()
var _name := PackedStringArray()
var _point := PackedVector3Array()


func add(ray: int, collider: _Collider, span: Vector2, point: Vector3, is_own: bool) -> void:
	_ray.append(ray)
	_wall.append(collider.wall)
	_enters.append(span.x)
	_leaves.append(span.y)
	_transmission.append(collider.transmission)
	_is_own.append(int(is_own))
	_name.append(collider.name)
	_point.append(point)


func columns() -> Dictionary:
	return {
		ray = _ray,
		wall = _wall,
		enters = _enters,
		leaves = _leaves,
		transmission = _transmission,
		is_own = _is_own,
		name = _name,
		point = _point,
	}
