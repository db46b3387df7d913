@tool
extends RefCounted
## Ray queries in one physics space, 3D or 2D, with a Vector3 for every point.

const _Constants := preload("../../../protocol/constants.gd")

var is_3d: bool
## A point this near a surface is on it.
var skin: float
## The space between a surface and a point that has been moved off it.
var clearance: float
## Added to a ray's ends, it takes the ray off seams and edges, on which the engines disagree.
var nudge: Vector3

var _space: Object
var _query: RefCounted
var _is_skipping := false


func _init(world: Resource, mask: int, meets_areas: bool) -> void:
	is_3d = world is World3D
	skin = _Constants.SKIN if is_3d else _Constants.SKIN_2D
	clearance = skin / 4
	nudge = Vector3(0.031, 0.053, 0.019 if is_3d else 0.0) * clearance
	_take_in_new_shapes()
	_space = world.direct_space_state
	_query = PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new()
	_query.collision_mask = mask
	_query.collide_with_areas = meets_areas
	if is_3d:
		# The engines disagree on back faces. A ray cast the other way finds them in both.
		_query.hit_back_faces = false


static func is_threaded(in_3d: bool) -> bool:
	var setting := "physics/%s/run_on_separate_thread" % ("3d" if in_3d else "2d")
	return ProjectSettings.get_setting(setting, false)


func is_floor(normal: Vector3) -> bool:
	return (normal.y if is_3d else -normal.y) > 0.5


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


# Godot Physics hides new shapes from rays until its next step, and the editor never steps. A map
# remakes all of a quadrant's when one cell changes. Moving any body brings them in.
func _take_in_new_shapes() -> void:
	var server: Object = PhysicsServer3D if is_3d else PhysicsServer2D
	var body: RID = server.body_create()
	server.body_set_axis_velocity(body, Vector3.UP if is_3d else Vector2.UP)
	server.free_rid(body)
