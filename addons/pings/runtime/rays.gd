@tool
extends RefCounted
## Casts the rays that the core asks for.

const _Places := preload("places.gd")

## What each body lets through, by its instance id or an ancestor's. All others let nothing through.
var transmissions: Dictionary[int, float] = {}

var _query_3d := PhysicsRayQueryParameters3D.new()
var _query_2d := PhysicsRayQueryParameters2D.new()
var _has_warned := false


## The transmission along each ray, up to the first that can't be cast now.
## [param ends_of] takes a source's id and a listener's slot, and gives the nodes that don't count.
func cast(rays: Dictionary, ends_of: Callable) -> PackedFloat64Array:
	var results := PackedFloat64Array()
	for index: int in rays.listener.size():
		var world := instance_from_id(rays.space[index])
		if not _may_cast(world is World3D):
			break
		var start: Vector3 = rays.start[index]
		var end: Vector3 = rays.end[index]
		var query: RefCounted = _query_3d if world is World3D else _query_2d
		query.from = start if world is World3D else Vector2(start.x, start.y)
		query.to = end if world is World3D else Vector2(end.x, end.y)
		query.collision_mask = rays.mask[index]
		var ends: Array = ends_of.call(rays.source[index], rays.listener[index])
		var has_length := world != null and not start.is_equal_approx(end)
		results.append(_pierce(world.direct_space_state, query, ends) if has_length else 1.0)
	return results


func _pierce(space: Object, query: RefCounted, ends: Array) -> float:
	var through := 1.0
	var passed: Array[RID] = []
	while through > 0.0:
		query.exclude = passed
		var hit: Dictionary = space.intersect_ray(query)
		if hit.is_empty():
			break
		passed.append(hit.rid)
		var collider := hit.collider as Node
		if not (collider and ends.any(_belongs_to.bind(collider))):
			through *= _transmission_of(collider)
	return through


static func _belongs_to(end: Object, collider: Node) -> bool:
	var node := end as Node
	if not node:
		return false
	if collider == node or collider.is_ancestor_of(node):
		return true
	return collider.get_parent() == node and not _Places.is_level(node)


func _transmission_of(collider: Node) -> float:
	while collider and not transmissions.has(collider.get_instance_id()):
		collider = collider.get_parent()
	return transmissions[collider.get_instance_id()] if collider else 0.0


func _may_cast(in_3d: bool) -> bool:
	if Engine.is_in_physics_frame():
		return true
	var setting := "physics/%s/run_on_separate_thread" % ("3d" if in_3d else "2d")
	if not ProjectSettings.get_setting(setting, false):
		return true
	if not _has_warned:
		_has_warned = true
		push_warning(
			(
				"Pings: physics runs on its own thread, so rays can be cast only in the physics"
				+ " tick. Occluded pings wait for a step there, and previews leave them out."
			)
		)
	return false
