@tool
extends RefCounted
## Casts the rays that the core asks for.

const _Builders := preload("walls/builders.gd")
const _Caster := preload("walls/caster.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Placement := preload("walls/placement.gd")
const _Survey := preload("walls/survey.gd")

var builders := _Builders.new()

# What each PingWall lets through, by the instance id of its parent.
var _transmissions: Dictionary[int, float] = {}
var _areas: Dictionary[int, bool] = {}
var _has_warned := false


func put_wall(parent: Node, transmission: float) -> void:
	_transmissions[parent.get_instance_id()] = transmission
	if _Kinds.is_area(parent):
		_areas[parent.get_instance_id()] = true


func check_wall(wall: Node) -> void:
	var trouble := _Placement.lasting_trouble(wall.get_parent())
	if trouble:
		push_warning("Pings: %s does nothing. %s" % [wall.get_path(), trouble])


func remove_wall(parent: Node) -> void:
	_transmissions.erase(parent.get_instance_id())
	_areas.erase(parent.get_instance_id())


## The fields of RayHits, for the rays up to the first that can't be cast now. [param source_of]
## takes an anchor's id and [param listener_of] an index, and each gives the object.
func cast(rays: Dictionary, source_of: Callable, listener_of: Callable) -> Dictionary:
	var spaces: PackedInt64Array = rays.space
	var masks: PackedInt64Array = rays.mask
	var starts: PackedVector3Array = rays.start
	var ends: PackedVector3Array = rays.end
	var sources: PackedInt64Array = rays.source
	var listeners: PackedInt32Array = rays.listener
	var portals: PackedByteArray = rays.from_portal
	var spans := _Survey.no_spans()
	var survey: _Survey
	var count := 0 if builders.must_wait() else spaces.size()
	for ray in count:
		if ray == 0 or spaces[ray] != spaces[ray - 1] or masks[ray] != masks[ray - 1]:
			var world := instance_from_id(spaces[ray]) as Resource
			if not _may_cast(world is World3D):
				count = ray
				break
			var caster := _Caster.new(world, masks[ray], not _areas.is_empty()) if world else null
			survey = _Survey.new(caster, _transmissions, spans) if caster else null
		if survey:
			survey.start_at(source_of.call(sources[ray]) as Node, starts[ray], portals[ray] != 0)
			survey.add(ray, listener_of.call(listeners[ray]), ends[ray])
	return {cast = count, spans = spans}


func _may_cast(in_3d: bool) -> bool:
	if Engine.is_in_physics_frame() or not _Caster.is_threaded(in_3d):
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
