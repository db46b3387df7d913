@tool
extends RefCounted
## Ray queries in a physics space, 3D or 2D, with a Vector3 for every point.

const _Constants := preload("../../../protocol/constants.gd")

var is_3d: bool
## A point this near a surface is on it.
var skin: float
## The space between a surface and a point that has been moved off it.
var clearance: float
## A ray stops this short of its ends, which may lie on a wall that has no inside.
var margin: float
## Added to a ray's ends, it takes the ray off seams and edges, on which the engines disagree.
var nudge: Vector3
var up: Vector3
## The direct state of the space that is open.
var space: Object

var _queries: Array[RefCounted] = []
var _query: RefCounted
# The same, typed, since a call by name takes as long as a query that meets nothing.
var _space_3d: PhysicsDirectSpaceState3D
var _query_3d: PhysicsRayQueryParameters3D


func _init(in_3d: bool) -> void:
	is_3d = in_3d
	skin = _Constants.SKIN if is_3d else _Constants.SKIN_2D
	clearance = skin / 4
	margin = clearance / 2
	nudge = Vector3(0.031, 0.053, 0.019 if is_3d else 0.0) * clearance
	up = Vector3.UP if is_3d else Vector3.DOWN
	_query = new_query()
	_query_3d = _query as PhysicsRayQueryParameters3D


static func is_threaded(in_3d: bool) -> bool:
	return ProjectSettings.get_setting(
		"physics/3d/run_on_separate_thread" if in_3d else "physics/2d/run_on_separate_thread", false
	)


## Godot Physics hides new shapes from rays until its next step, and the editor never steps. A map
## remakes all of a quadrant's when one cell changes. Moving any body brings them in.
static func take_in_new_shapes(in_3d: bool) -> void:
	var server: Object = PhysicsServer3D if in_3d else PhysicsServer2D
	var body: RID = server.body_create()
	server.body_set_axis_velocity(body, Vector3.UP if in_3d else Vector2.UP)
	server.free_rid(body)


## Ray parameters that follow the space that is open.
func new_query() -> RefCounted:
	var query: RefCounted = (
		PhysicsRayQueryParameters3D.new() if is_3d else PhysicsRayQueryParameters2D.new()
	)
	query.hit_from_inside = true
	if is_3d:
		# The engines disagree on back faces. A ray cast the other way finds them in both.
		query.hit_back_faces = false
	_queries.append(query)
	return query


## Chooses the space of the next queries.
func open(world: Resource, mask: int, meets_areas: bool) -> void:
	space = world.direct_space_state
	_space_3d = space as PhysicsDirectSpaceState3D
	for query in _queries:
		query.collision_mask = mask
		query.collide_with_areas = meets_areas


func is_floor(normal: Vector3) -> bool:
	return normal.dot(up) > 0.5


## The first face that looks at [param from]. With [param from_inside], a solid round that point
## comes first, with no normal.
func hit(from: Vector3, to: Vector3, skipped: Array[RID], from_inside: bool) -> Dictionary:
	if is_3d:
		_query_3d.set_exclude(skipped)
		_query_3d.set_hit_from_inside(from_inside)
		_query_3d.set_from(from)
		_query_3d.set_to(to)
		return _space_3d.intersect_ray(_query_3d)
	_query.exclude = skipped
	_query.hit_from_inside = from_inside
	_query.from = Vector2(from.x, from.y)
	_query.to = Vector2(to.x, to.y)
	var found: Dictionary = space.intersect_ray(_query)
	if found:
		found.position = Vector3(found.position.x, found.position.y, 0.0)
		found.normal = Vector3(found.normal.x, found.normal.y, 0.0)
	return found


## From inside too. A one-sided mesh shows only to a ray that meets its front, and 2D has none.
func hit_either_way(from: Vector3, to: Vector3, skipped: Array[RID]) -> Dictionary:
	var found := hit(from, to, skipped, true)
	return found if found or not is_3d else hit(to, from, skipped, true)
