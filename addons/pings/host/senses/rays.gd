@tool
extends RefCounted
## Casts the rays that the core asks for.

## A PingWall under this node has come, changed or gone.
signal wall_changed(parent: Node)

const _Builders := preload("walls/builders.gd")
const _Caster := preload("walls/caster.gd")
const _Collider := preload("walls/collider.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Known := preload("walls/known.gd")
const _Placement := preload("walls/placement.gd")
const _SpanColumns := preload("walls/span_columns.gd")
const _Sweep := preload("walls/sweep.gd")

var builders := _Builders.new()
## Takes a lamp's id, and gives its node.
var lamp_of: Callable

# All by RaySense. What each PingWall lets through, by the instance id of its parent.
var _transmissions: Array[Dictionary] = []
# Made for the first ray of their sense, since they watch the whole tree.
var _known: Dictionary[int, _Known] = {}
var _sweeps_3d: Dictionary[int, _Sweep] = {}
var _sweeps_2d: Dictionary[int, _Sweep] = {}

var _areas: Dictionary[int, bool] = {}
var _has_warned := false
var _spans := _SpanColumns.new()
# For the columns of CastRays that the core leaves out. They may be longer than the others.
var _no_ids := PackedInt64Array()
var _no_flags := PackedByteArray()
var _plain := PackedInt32Array()
var _nobody := PackedInt32Array()


func _init() -> void:
	for _sense in _Constants.RaySense.size():
		var of_sense: Dictionary[int, float] = {}
		_transmissions.append(of_sense)


## [param wall] is a PingWall. This calls no method of it, so it works in the editor.
func put_wall(wall: Node) -> void:
	var parent := wall.get_parent()
	var shares := [wall.transmission, -1.0, -1.0]
	if _Kinds.extends_one_of(wall, [&"PingSenseWall"]):
		shares = [wall.transmission, wall.sight_transmission, wall.scent_transmission]
	for sense in shares.size():
		_transmissions[sense][parent.get_instance_id()] = shares[sense if shares[sense] >= 0 else 0]
	if _Kinds.is_area(parent):
		_areas[parent.get_instance_id()] = true
	_on_wall_changed(parent)


func check_wall(wall: Node) -> void:
	var trouble := _Placement.lasting_trouble(wall.get_parent())
	if trouble:
		push_warning("Pings: %s does nothing. %s" % [wall.get_path(), trouble])


func remove_wall(parent: Node) -> void:
	for of_sense in _transmissions:
		of_sense.erase(parent.get_instance_id())
	_areas.erase(parent.get_instance_id())
	_on_wall_changed(parent)


## Whether a node has a PingWall directly under it.
func has_wall(node: Node) -> bool:
	return _transmissions[_Constants.RaySense.PLAIN].has(node.get_instance_id())


## Those that have a PingWall.
func areas() -> Array:
	return _areas.keys().map(instance_from_id)


## What the nearest PingWall at or above a node lets through of a RaySense, or 0 with none.
func share_of(node: Node, sense: int) -> float:
	while node and not _transmissions[sense].has(node.get_instance_id()):
		node = node.get_parent()
	return _transmissions[sense][node.get_instance_id()] if node else 0.0


## What a body, an area or a map is to the rays of a RaySense.
func collider_of(node: Node, sense: int) -> _Collider:
	return _Collider.new(node, _transmissions[sense], sense)


func forget_actors() -> void:
	for sense in _known:
		_known[sense].forget_actors()


## The fields of RayHits, for the rays up to the first that can't be cast now. [param source_of]
## takes an anchor's id and [param listener_of] an index, and each gives the object.
func cast(
	rays: Dictionary, source_of: Callable, listener_of: Callable, may_wait := true
) -> Dictionary:
	for sense in _known:
		_known[sense].poll_group()
	_spans.resize(0)
	var columns := _columns_of(rays)
	var spaces: PackedInt64Array = rays.space
	var masks: PackedInt64Array = rays.mask
	var senses: PackedInt32Array = rays.get("sense", _plain)
	# The worlds and the kinds of ray that are over. Most questions have one kind, and note nothing.
	var done := {}
	var count := 0 if builders.must_wait() and may_wait else spaces.size()
	var first := 0
	while first < count:
		var world := instance_from_id(spaces[first]) as Resource
		if not world or done and done.has([spaces[first], masks[first], senses[first]]):
			first += 1
			continue
		if not _may_cast(world is World3D):
			break
		if not done.has(world):
			_Caster.take_in_new_shapes(world is World3D)
		var sweep := _sweep_for(world is World3D, senses[first])
		sweep.open(world, masks[first], not _areas.is_empty(), columns, source_of, listener_of)
		var next := sweep.add(first)
		if next < count:
			done[world] = true
			done[[spaces[first], masks[first], senses[first]]] = true
		first = next
	return {cast = first, spans = _spans.to_fields()}


# In the sweep's order.
func _columns_of(rays: Dictionary) -> Array:
	var size: int = rays.start.size()
	if size > _no_ids.size():
		_no_ids.resize(size)
		_no_flags.resize(size)
		_plain.resize(size)
		_nobody.resize(size)
		_nobody.fill(_Constants.NO_LISTENER)
	return [
		rays.start,
		rays.end,
		rays.space,
		rays.mask,
		rays.get("source", _no_ids),
		rays.get("listener", _nobody),
		rays.get("from_portal", _no_flags),
		rays.get("sense", _plain),
		rays.get("light", _no_ids),
	]


func _sweep_for(in_3d: bool, sense: int) -> _Sweep:
	var sweeps := _sweeps_3d if in_3d else _sweeps_2d
	if not sweeps.has(sense):
		if not _known.has(sense):
			_known[sense] = _Known.new(_transmissions[sense], sense)
			_known[sense].poll_group()
		sweeps[sense] = _Sweep.new(in_3d, _known[sense], _spans, lamp_of)
	return sweeps[sense]


func _on_wall_changed(parent: Node) -> void:
	for sense in _known:
		_known[sense].forget_colliders()
	wall_changed.emit(parent)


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
