@tool
extends RefCounted
## The lines and handles of one node, in world space, for the 3D and the 2D viewport alike.
##
## It only reads properties, since a node whose script is no tool has no methods in the editor.

const _Links := preload("links.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Places := preload("../../host/tables/places.gd")

const LISTENER := Color(0.35, 0.8, 1.0)
const EMITTER := Color(1.0, 0.65, 0.2)
const FORWARD := Color(0.5, 1.0, 0.5)
const SHIELD := Color(1.0, 0.4, 0.4)
const OBSERVER := Color(0.75, 0.55, 1.0)
const ROOM := Color(1.0, 0.95, 0.5)
const COLOURS: Array[Color] = [LISTENER, EMITTER, FORWARD, SHIELD, OBSERVER, ROOM]
const _SEGMENTS := 64


## A number that is set by dragging a point along a line.
class _Handle:
	var object: Object
	var property: StringName
	## The component of a vector property, or -1.
	var index := -1
	var origin: Vector3
	## The way that the point goes when the number grows by 1.
	var direction: Vector3

	func place() -> Vector3:
		var value: Variant = object.get(property)
		return origin + direction * (value if index < 0 else value[index])

	func drag_to(point: Vector3, snap: float) -> void:
		var along := (point - origin).dot(direction) / direction.length_squared()
		# A range of 0 is no range, and its handle would vanish in the middle of the drag.
		var number := maxf(snappedf(along, snap), snap if property == &"max_range" else 0.0)
		var path := str(property) if index < 0 else "%s:%s" % [property, "xyz"[index]]
		object.set_indexed(path, number)

	func commit(before: Variant) -> void:
		var undo := EditorInterface.get_editor_undo_redo()
		var scene := EditorInterface.get_edited_scene_root()
		undo.create_action("Set " + property, UndoRedo.MERGE_DISABLE, scene)
		undo.force_fixed_history()
		undo.add_do_property(object, property, object.get(property))
		undo.add_undo_property(object, property, before)
		undo.commit_action()


## Pairs of points, by colour.
var lines: Dictionary[Color, PackedVector3Array] = {}
var handles: Array[_Handle] = []

var _node: Node
var _at: Vector3
var _is_2d: bool
# The size of an arrow's head, and of whatever has no size of its own.
var _unit: float


func _init(node: Node) -> void:
	_node = node
	_at = _Places.position_of(node)
	_is_2d = node is CanvasItem
	_unit = 10.0 if _is_2d else 0.25
	if _Kinds.is_listener(node):
		_add_listener()
	elif is_emitter(node) and node.ping:
		# A few characters bring dozens of emitters, whose spheres would hide the level.
		var scene := EditorInterface.get_edited_scene_root()
		var is_selected := node in EditorInterface.get_selection().get_selected_nodes()
		if is_selected or scene in [node, node.owner]:
			_add_radius(node.ping, EMITTER)
	elif node is PingObserver3D or node is PingObserver2D:
		_add_radius(node, OBSERVER)
	elif node is PingRoom3D or node is PingRoom2D:
		_add_room()
	elif node is PingPortal3D or node is PingPortal2D:
		_add_ball(_unit, ROOM)
		for room: Variant in [node.room_a, node.room_b]:
			if is_instance_valid(room) and room.is_inside_tree():
				_add_arrow(_Places.position_of(room), ROOM)


static func is_emitter(node: Object) -> bool:
	return node is PingEmitter3D or node is PingEmitter2D


static func has_outline(node: Object) -> bool:
	if node is Node3D:
		return node is PingListener3D or node is PingEmitter3D or _is_scenery_3d(node)
	return node is PingListener2D or node is PingEmitter2D or _is_scenery_2d(node)


## The listener, or the shape under it that gives it its radius.
static func radius_holder(listener: Node) -> Object:
	for child in listener.get_children():
		if child is CollisionShape3D or child is CollisionShape2D:
			if child.shape is SphereShape3D or child.shape is CircleShape2D:
				return child.shape
	return listener


static func _is_scenery_3d(node: Object) -> bool:
	return node is PingObserver3D or node is PingRoom3D or node is PingPortal3D


static func _is_scenery_2d(node: Object) -> bool:
	return node is PingObserver2D or node is PingRoom2D or node is PingPortal2D


func _add_listener() -> void:
	_add_radius(radius_holder(_node), LISTENER)
	var facing := _Places.facing_of(_node).normalized()
	var has_range: bool = _node.max_range > 0.0 and _node.max_range < INF
	if has_range and facing:
		_add_handle(_node, &"max_range", facing)
	if _node.cone_angle < 360.0 and facing:
		_add_cone(facing, _node.max_range if has_range else 12 * _unit)
	elif has_range:
		_add_ball(_node.max_range, LISTENER)
	for forwarder in _Links.forwarders_of(_node):
		for target in _Links.targets_of(forwarder):
			if _Places.has_place(target) and target is CanvasItem == _is_2d:
				_add_arrow(_Places.position_of(target), SHIELD if forwarder.shields else FORWARD)


func _add_radius(holder: Object, colour: Color) -> void:
	if holder.radius < INF:
		_add_ball(holder.radius if holder.radius else _unit / 2, colour)
		_add_handle(holder, &"radius", Vector3.DOWN if _is_2d else Vector3.RIGHT)


func _add_ball(radius: float, colour: Color) -> void:
	_add_arc(_at, Vector3.RIGHT * radius, Vector3.UP * radius, PI, colour)
	if not _is_2d:
		_add_arc(_at, Vector3.RIGHT * radius, Vector3.BACK * radius, PI, colour)
		_add_arc(_at, Vector3.UP * radius, Vector3.BACK * radius, PI, colour)


func _add_cone(facing: Vector3, reach: float) -> void:
	var half := deg_to_rad(_node.cone_angle) / 2.0
	var sides := _sides_of(facing)
	for side in sides:
		_add_arc(_at, facing * reach, side * reach, half, LISTENER)
		for angle: float in [half, -half]:
			_add_line(_at, _at + (facing * cos(angle) + side * sin(angle)) * reach, LISTENER)
	if not _is_2d:
		var rim := reach * sin(half)
		_add_arc(_at + facing * reach * cos(half), sides[0] * rim, sides[1] * rim, PI, LISTENER)


func _add_room() -> void:
	var halves: Array[Vector3] = []
	for index in 2 if _is_2d else 3:
		var axis: Variant = (_node.global_transform if _is_2d else _node.global_basis)[index]
		var direction: Vector3 = _Places.from_2d(axis) / 2.0 if _is_2d else axis / 2.0
		halves.append(direction * _node.size[index])
		_add_handle(_node, &"size", direction, index)
	halves.resize(3)
	for index in 3:
		for corner: Vector2 in [Vector2(1, 1), Vector2(1, -1), Vector2(-1, 1), Vector2(-1, -1)]:
			var middle := _at + halves[index - 1] * corner.x + halves[index - 2] * corner.y
			_add_line(middle - halves[index], middle + halves[index], ROOM)


func _add_arrow(to: Vector3, colour: Color) -> void:
	if to.is_equal_approx(_at):
		return
	var back := (_at - to).normalized() * _unit
	_add_line(_at, to, colour)
	for side in _sides_of(back.normalized()):
		_add_line(to, to + back * 1.5 + side * _unit * 0.6, colour)
		_add_line(to, to + back * 1.5 - side * _unit * 0.6, colour)


func _sides_of(direction: Vector3) -> Array[Vector3]:
	if _is_2d:
		return [direction.cross(Vector3.BACK)]
	var side := direction.cross(Vector3.RIGHT if absf(direction.y) > 0.99 else Vector3.UP)
	return [side.normalized(), direction.cross(side).normalized()]


func _add_arc(centre: Vector3, x: Vector3, y: Vector3, half: float, colour: Color) -> void:
	for segment in _SEGMENTS:
		var from := lerpf(-half, half, float(segment) / _SEGMENTS)
		var to := lerpf(-half, half, float(segment + 1) / _SEGMENTS)
		_add_line(
			centre + x * cos(from) + y * sin(from), centre + x * cos(to) + y * sin(to), colour
		)


func _add_line(from: Vector3, to: Vector3, colour: Color) -> void:
	lines.get_or_add(colour, PackedVector3Array()).append_array([from, to])


func _add_handle(object: Object, property: StringName, direction: Vector3, index := -1) -> void:
	if direction.is_zero_approx():
		return
	var handle := _Handle.new()
	handle.object = object
	handle.property = property
	handle.index = index
	handle.origin = _at
	handle.direction = direction
	handles.append(handle)
