@tool
extends "polled.gd"
## Reads the doors: each collider that a PingWall applies to, and each animatable body.

const _Boxes := preload("door_boxes.gd")
const _Doorways := preload("doorways.gd")
const _Kinds := preload("../../../tables/node_kinds.gd")
const _Places := preload("../../../tables/places.gd")
const _Row := preload("row.gd")
const _Sentry := preload("sentry.gd")

var _doorways: _Doorways
var _sentry := _Sentry.new()
var _mask := 1
# Every body in the tree and each area with a PingWall, with where it was when it came.
var _colliders: Dictionary[Node, Variant] = {}
# Those that may have become doors, or stopped being ones.
var _unsorted: Dictionary[Node, bool] = {}
var _rows: Dictionary[Node, Array] = {}


func _init(own_tables: _Tables, own_rays: _Rays, scopes: Dictionary[Node, Node]) -> void:
	super(own_tables, own_rays, scopes)
	looks_a_tick = 8  # The sentry sees all but a shape's change of size.
	_doorways = _Doorways.new(tables, rays, _rows)
	rays.wall_changed.connect(_on_wall_changed)
	rays.areas().map(add)


## Areas come and go with their PingWalls instead, since every listener is one.
static func takes(node: Node) -> bool:
	return _Kinds.is_body(node) or _Kinds.is_csg(node)


static func reads_maps() -> bool:
	return false


func add(collider: Node) -> void:
	_colliders[collider] = collider.get_global_transform()
	_unsorted[collider] = true


func remove(collider: Node) -> void:
	_colliders.erase(collider)
	_unsorted.erase(collider)
	_drop(collider)


func rescope() -> void:
	_mask = 0
	for parent in _scopes:
		_mask |= _scopes[parent].wall_mask
	states.keys().map(watch)


func poll() -> void:
	if _unsorted:
		_unsorted.keys().map(_sort)
		_unsorted.clear()
	if _rows.is_empty():
		return
	for door in _sentry.changed_among(_rows):
		look_soon(door)
	super()
	_doorways.bridge(_mask)


func forget_the_past() -> void:
	_doorways.close()
	for door in _rows:
		_doorways.forget(door)
		settle(door)


func close() -> void:
	_colliders.keys().map(remove)
	_doorways.close()


func state_of(door: Node) -> Array:
	var state := [door.get_global_transform(), door.collision_layer]
	if door is VisualInstance3D:
		return state + [door.use_collision, door.get_aabb()]
	for holder: int in door.get_shape_owners():
		state.append(door.is_shape_owner_disabled(holder))
		state.append(door.shape_owner_get_transform(holder))
		if door.shape_owner_get_shape_count(holder):
			var shape: Resource = door.shape_owner_get_shape(holder, 0)
			state.append(shape.size if "size" in shape else shape)
	return state


func update(door: Node) -> void:
	_put(door, _Boxes.of(door) if door.collision_layer & _mask else ([] as Array[Transform3D]))


## The rows of each door. From now on, one that has never been shut has them too.
func put_all() -> Dictionary[Node, Array]:
	for door in _rows:
		if _rows[door].is_empty() and (door.collision_layer & _mask or not door.collision_layer):
			_put(door, _Boxes.of(door, true))
		update(door)
	return _rows


func settle(door: Node) -> void:
	_doorways.note(door, door.get_global_transform())


func _put(door: Node, boxes: Array[Transform3D]) -> void:
	var rows := _rows[door]
	var at := _Boxes.in_3d(door.get_global_transform())
	while rows.size() < boxes.size():
		rows.append(_Row.new())
	var parent := door.get_parent()
	var columns := {
		name = str(door.name) if _Places.is_level(parent) else "%s/%s" % [parent.name, door.name],
		space = _Places.space_of(door, door is Node2D),
		transmission = rays.share_of(door, _Constants.RaySense.PLAIN),
	}
	for index in rows.size():
		if index < boxes.size():
			var box := at * boxes[index]
			columns.centre = box.origin
			columns.half_x = box.basis.x
			columns.half_y = box.basis.y
			columns.half_z = box.basis.z
			rows[index].put(tables.registries.Doors, columns.duplicate())
		elif rows[index].is_registered:
			# It keeps its place among the core's doors, which is quicker than coming back.
			var opened: Dictionary = rows[index].columns.merged({transmission = 1.0}, true)
			rows[index].put(tables.registries.Doors, opened)


func _sort(collider: Node) -> void:
	if not _is_door(collider):
		_drop(collider)
		return
	if not _rows.has(collider):
		_rows[collider] = []
		_sentry.is_stale = true
		collider.child_order_changed.connect(_on_shapes_changed)
		# A game may open it as it starts, so this is most likely where it was baked.
		_doorways.note(collider, _colliders[collider])
		_doorways.note(collider, collider.get_global_transform())
	watch(collider)


func _is_door(collider: Node) -> bool:
	if _Kinds.is_area(collider):
		return true
	if _Kinds.is_csg(collider) and not collider.is_root_shape():
		return false
	var above := collider
	while above and not _Kinds.is_character(above):
		if rays.has_wall(above):
			return true
		above = above.get_parent()
	if above or collider is not AnimatableBody3D and collider is not AnimatableBody2D:
		return false
	return not collider.find_children("*", "", true, false).any(_Kinds.is_placed_listener)


func _drop(door: Node) -> void:
	if not _rows.has(door):
		return
	super.remove(door)
	_sentry.is_stale = true
	door.child_order_changed.disconnect(_on_shapes_changed)
	for row: _Row in _rows[door]:
		row.remove()
	_rows.erase(door)
	_doorways.forget(door)


func _on_shapes_changed() -> void:
	_sentry.is_stale = true


func _on_wall_changed(parent: Node) -> void:
	if _Kinds.is_area(parent) and not rays.has_wall(parent):
		remove(parent)
	elif _Kinds.is_area(parent) and not _colliders.has(parent):
		add(parent)
	for node: Node in [parent] + parent.find_children("*", "", true, false):
		if _colliders.has(node):
			_unsorted[node] = true
