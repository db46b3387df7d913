@tool
extends RefCounted
## Ray queries in one physics space, 3D or 2D, with a Vector3 for every point.

const _SKIN_3D := 0.01
const _SKIN_2D := 0.5

var is_3d: bool
## A point this near a surface is on it.
var skin: float
## The space between a surface and a point that has been moved off it.
var clearance: float

var _space: Object
var _query: RefCounted
var _is_skipping := false


func _init(world: Resource, mask: int, meets_areas: bool) -> void:
	is_3d = world is World3D
	skin = _SKIN_3D if is_3d else _SKIN_2D
	clearance = skin / 4
	_space = world.direct_space_state
	_query = PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new()
	_query.collision_mask = mask
	_query.collide_with_areas = meets_areas
	if is_3d:
		# The engines disagree on back faces. A ray cast the other way finds them in both.
		_query.hit_back_faces = false


## The first face that looks at [param from]. With [param from_inside], a solid round that point
## comes first, with no normal.
func hit(from: Vector3, to: Vector3, skipped: Array[RID], from_inside: bool) -> Dictionary:
	if skipped or _is_skipping:
		_query.exclude = skipped
		_is_skipping = not skipped.is_empty()
	_query.hit_from_inside = from_inside
	if is_3d:
		_query.from = from
		_query.to = to
		return _space.intersect_ray(_query)
	_query.from = Vector2(from.x, from.y)
	_query.to = Vector2(to.x, to.y)
	var found: Dictionary = _space.intersect_ray(_query)
	if found:
		found.position = Vector3(found.position.x, found.position.y, 0.0)
		found.normal = Vector3(found.normal.x, found.normal.y, 0.0)
	return found
