@tool
extends RefCounted
## Casts the rays that the core asks for.

const _Builders := preload("walls/builders.gd")
const _Caster := preload("walls/caster.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Known := preload("walls/known.gd")
const _Placement := preload("walls/placement.gd")
const _SpanColumns := preload("walls/span_columns.gd")
const _Sweep := preload("walls/sweep.gd")

var builders := _Builders.new()

# What each PingWall lets through, by the instance id of its parent.
var _transmissions: Dictionary[int, float] = {}
var _areas: Dictionary[int, bool] = {}
var _has_warned := false
var _spans := _SpanColumns.new()
# Made for the first ray, since they watch the whole tree.
var _known: _Known
var _sweep_3d: _Sweep
var _sweep_2d: _Sweep


func put_wall(parent: Node, transmission: float) -> void:
	_transmissions[parent.get_instance_id()] = transmission
	if _Kinds.is_area(parent):
		_areas[parent.get_instance_id()] = true
	if _known:
		_known.forget_colliders()


func check_wall(wall: Node) -> void:
	var trouble := _Placement.lasting_trouble(wall.get_parent())
	if trouble:
		push_warning("Pings: %s does nothing. %s" % [wall.get_path(), trouble])


func remove_wall(parent: Node) -> void:
	_transmissions.erase(parent.get_instance_id())
	_areas.erase(parent.get_instance_id())
	if _known:
		_known.forget_colliders()


func forget_actors() -> void:
	if _known:
		_known.forget_actors()


## The fields of RayHits, for the rays up to the first that can't be cast now. [param source_of]
## takes an anchor's id and [param listener_of] an index, and each gives the object.
func cast(rays: Dictionary, source_of: Callable, listener_of: Callable) -> Dictionary:
	if not _known:
		_known = _Known.new(_transmissions)
		_sweep_3d = _Sweep.new(true, _known, _spans)
		_sweep_2d = _Sweep.new(false, _known, _spans)
	_known.poll_group()
	_spans.resize(0)
	var spaces: PackedInt64Array = rays.space
	var masks: PackedInt64Array = rays.mask
	var columns := [
		rays.start, rays.end, spaces, masks, rays.source, rays.listener, rays.from_portal
	]
	var sweep: _Sweep
	var count := 0 if builders.must_wait() else spaces.size()
	var first := 0
	while first < count:
		var space := spaces[first]
		var mask := masks[first]
		if first == 0 or space != spaces[first - 1] or mask != masks[first - 1]:
			var world := instance_from_id(space) as Resource
			if not _may_cast(world is World3D):
				break
			sweep = _sweep_3d if world is World3D else _sweep_2d if world else null
			if sweep:
				sweep.open(world, mask, not _areas.is_empty(), columns, source_of, listener_of)
		first = sweep.add(first) if sweep else first + 1
	return {cast = first, spans = _spans.to_fields()}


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
