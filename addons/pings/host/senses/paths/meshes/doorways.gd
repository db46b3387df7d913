@tool
extends RefCounted
## Lays a strip of floor through each door, for a mesh that was baked with the door shut.
##
## A strip goes only where physics finds no wall, so one that wasn't needed does no harm.

const _Boxes := preload("door_boxes.gd")
const _Caster := preload("../../walls/caster.gd")
const _Floor := preload("floor.gd")
const _Kinds := preload("../../../tables/node_kinds.gd")
const _Places := preload("../../../tables/places.gd")
const _Rays := preload("../../rays.gd")
const _Tables := preload("../../../tables/tables.gd")

const _MOST_PLACES := 4
# About a doorway's width.
const _STRIDE_3D := 1.0
const _STRIDE_2D := 48.0
# Half way between a mesh that lies on the floor and one that was baked.
const _LIFT := 0.25
const _TRIES := 4

var _tables: _Tables
var _rays: _Rays
var _doors: Dictionary[Node, Array]
# Where each door has stood still, and those places that have yet to get their strips.
var _places: Dictionary[Node, Array] = {}
var _waiting: Dictionary[Node, Array] = {}
# By a door's parent, since the doorway is still there when the door has been blown up; and then
# by their rough place and direction, so that doors that come and go don't pile strips up.
var _strips: Dictionary[Node, Dictionary] = {}
# The widest agent radius in each space that has a region.
var _radii: Dictionary[int, float] = {}
var _meshes_seen := 0


## [param doors] has the rows of each door.
func _init(tables: _Tables, rays: _Rays, doors: Dictionary[Node, Array]) -> void:
	_tables = tables
	_rays = rays
	_doors = doors


## A door stands still at this transform, or has stood there.
func note(door: Node, at: Variant) -> void:
	var places: Array = _places.get_or_add(door, [])
	if at.is_finite() and places.size() < _MOST_PLACES and not places.any(at.is_equal_approx):
		places.append(at)
		_waiting.get_or_add(door, []).append(at)


func forget(door: Node) -> void:
	_places.erase(door)
	_waiting.erase(door)


func bridge(mask: int) -> void:
	if _waiting.is_empty() or not _find_radii() or _rays.builders.must_wait():
		return
	for door: Node in _waiting.keys():
		var space := _Places.space_of(door, door is Node2D)
		var may_ask := Engine.is_in_physics_frame() or not _Caster.is_threaded(door is Node3D)
		if _radii.has(space) and may_ask:
			_Caster.take_in_new_shapes(door is Node3D)
			for at: Variant in _waiting[door]:
				for box in _Boxes.of(door, true):
					_lay_strip(door, _Boxes.in_3d(at) * box, space, mask)
			_waiting.erase(door)


func close() -> void:
	_strips.keys().map(_on_parent_exiting)


func _find_radii() -> bool:
	if _meshes_seen != _tables.registries.Meshes.serial:
		_meshes_seen = _tables.registries.Meshes.serial
		for mesh: _Floor in _tables.registries.Meshes.registered():
			if mesh.agent_radius >= 0.0:
				var space: int = mesh.columns.space
				_radii[space] = maxf(_radii.get(space, 0.0), mesh.agent_radius)
	return not _radii.is_empty()


func _lay_strip(door: Node, box: Transform3D, space: int, mask: int) -> void:
	var is_2d := door is Node2D
	var up := Vector3.BACK if is_2d else Vector3.UP
	var halves := [box.basis.x, box.basis.y, box.basis.z]
	halves.sort_custom(
		func(a: Vector3, b: Vector3) -> bool: return absf(a.dot(up)) < absf(b.dot(up))
	)
	var height := absf(halves[2].dot(up))
	var flat := [box.basis.x, box.basis.y] if is_2d else halves.slice(0, 2)
	flat.sort_custom(func(a: Vector3, b: Vector3) -> bool: return a.length() < b.length())
	var along: Vector3 = flat[1].slide(up)
	if not (along.length() > 0.0 and (is_2d or height > _STRIDE_3D / 2.0)):
		return
	var frame := Transform3D(along.normalized(), up, along.normalized().cross(up), box.origin)
	if not is_2d:
		frame.origin.y += _LIFT - height
	var stride := _STRIDE_2D if is_2d else _STRIDE_3D
	var width := minf(along.length(), 2.0 * stride)
	var depths := []
	for side: float in [-1.0, 1.0]:
		var reach: float = flat[0].length() + 2.0 * _radii[space] + stride
		depths.append(_free_depth(door, frame, Vector2(width, side * reach), mask))
	if 0.0 in depths:
		return
	var parent := door.get_parent()
	if not _strips.has(parent):
		_strips[parent] = {}
		parent.tree_exiting.connect(_on_parent_exiting.bind(parent))
	var key := [frame.origin.snappedf(stride / 4.0), frame.basis.x.snappedf(0.25)]
	var strip: _Floor = _strips[parent].get_or_add(key, _Floor.new(_tables))
	strip.shape_as([Rect2(-width / 2.0, depths[0], width, depths[1] - depths[0])])
	strip.place(space, frame, {is_2d = is_2d, margin = stride / 2.0, hover = 2.0 * _LIFT})


# How much of a strip's depth, along the frame's z, has no wall in it.
func _free_depth(door: Node, frame: Transform3D, size: Vector2, mask: int) -> float:
	var query: RefCounted = (
		PhysicsShapeQueryParameters2D.new()
		if door is Node2D
		else PhysicsShapeQueryParameters3D.new()
	)
	query.collision_mask = mask
	for tried in _TRIES:
		var depth := size.y * (_TRIES - tried) / _TRIES
		var middle := frame.translated_local(Vector3(0.0, 0.6, depth / 2.0))
		var world: Resource
		if door is Node2D:
			world = door.get_world_2d()
			query.shape = RectangleShape2D.new()
			query.shape.size = Vector2(size.x, absf(depth))
			var angle := atan2(frame.basis.x.y, frame.basis.x.x)
			query.transform = Transform2D(angle, Vector2(middle.origin.x, middle.origin.y))
		else:
			world = door.get_world_3d()
			query.shape = BoxShape3D.new()
			query.shape.size = Vector3(size.x, 0.2, absf(depth))
			query.transform = middle
		if not _meets_a_wall(world.direct_space_state, query, door):
			return depth
	return 0.0


# Other doors cut the strip by themselves.
func _meets_a_wall(space: Object, query: RefCounted, door: Node) -> bool:
	var passed: Array[RID] = []
	query.exclude = passed
	var hits: Array[Dictionary] = space.intersect_shape(query, 1)
	while hits:
		var node := hits[0].collider as Node
		var is_door: bool = node == door or _doors.has(node) and not _Boxes.of(node).is_empty()
		if not node or _Kinds.is_fixed(node) and not is_door:
			return true
		passed.append(hits[0].rid)
		query.exclude = passed
		hits = space.intersect_shape(query, 1)
	return false


func _on_parent_exiting(parent: Node) -> void:
	parent.tree_exiting.disconnect(_on_parent_exiting)
	for strip: _Floor in _strips[parent].values():
		strip.remove()
	_strips.erase(parent)
