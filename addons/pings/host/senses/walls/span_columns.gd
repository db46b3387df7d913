@tool
extends RefCounted
## The columns of the core's WallSpans.

const _Collider := preload("collider.gd")

## In the order of their declaration.
var all: Array

var _ray := PackedInt32Array()
var _wall := PackedInt64Array()
var _enters := PackedFloat64Array()
var _leaves := PackedFloat64Array()
var _transmission := PackedFloat64Array()
var _is_own := PackedByteArray()
var _name := PackedStringArray()
var _point := PackedVector3Array()


func _init() -> void:
	all = [_ray, _wall, _enters, _leaves, _transmission, _is_own, _name, _point]


## [param share] is what the wall lets through there. Like tiles are pieces of one wall.
func add(
	ray: int, wall: _Collider, share: float, span: Vector2, point: Vector3, is_own: bool
) -> void:
	_ray.append(ray)
	_wall.append(wall.wall ^ hash(share) if wall.tiles else wall.wall)
	_enters.append(span.x)
	_leaves.append(span.y)
	_transmission.append(share)
	_is_own.append(int(is_own))
	_name.append(wall.name)
	_point.append(point)


func to_fields() -> Dictionary:
	if _ray.is_empty():
		return {}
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


## Takes back the rows of a ray, if they are the last.
func drop_last(ray: int) -> void:
	var size := _ray.size()
	while size and _ray[size - 1] == ray:
		size -= 1
	if size < _ray.size():
		resize(size)


func resize(size: int) -> void:
	_ray.resize(size)
	_wall.resize(size)
	_enters.resize(size)
	_leaves.resize(size)
	_transmission.resize(size)
	_is_own.resize(size)
	_name.resize(size)
	_point.resize(size)
