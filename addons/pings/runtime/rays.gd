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
	var spaces: PackedInt64Array = rays.space
	var starts: PackedVector3Array = rays.start
	var ends: PackedVector3Array = rays.end
	var masks: PackedInt64Array = rays.mask
	var world: Object
	var space: Object
	for index in spaces.size():
		if index == 0 or spaces[index] != spaces[index - 1]:
			world = instance_from_id(spaces[index])
			if not _may_cast(world is World3D):
				break
			space = world.direct_space_state if world else null
		var query: RefCounted = _query_3d if world is World3D else _query_2d
		var start := starts[index]
		var end := ends[index]
		query.from = start if world is World3D else Vector2(start.x, start.y)
		query.to = end if world is World3D else Vector2(end.x, end.y)
		query.collision_mask = masks[index]
		var has_length := space != null and not start.is_equal_approx(end)
		var hit: Dictionary = space.intersect_ray(query) if has_length else {}
		if hit.is_empty():
			results.append(1.0)
		else:
			var own: Array = ends_of.call(rays.source[index], rays.listener[index])
			results.append(_pierce(space, query, hit, own))
	return results


# Goes on from a ray's first hit.
func _pierce(space: Object, query: RefCounted, hit: Dictionary, own: Array) -> float:
	var through := 1.0
	var passed: Array[RID] = []
	while not hit.is_empty():
		var collider := hit.collider as Node
		if not (collider and _belongs_to_any(own, collider)):
			through *= _transmission_of(collider)
		if through == 0.0:
			break
		passed.append(hit.rid)
		query.exclude = passed
		hit = space.intersect_ray(query)
	if not passed.is_empty():
		passed.clear()
		query.exclude = passed
	return through


static func _belongs_to_any(own: Array, collider: Node) -> bool:
	var parent := collider.get_parent()
	for end: Object in own:
		if end is Node:
			if collider == end or collider.is_ancestor_of(end):
				return true
			if parent == end and not _Places.is_level(parent):
				return true
	return false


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
