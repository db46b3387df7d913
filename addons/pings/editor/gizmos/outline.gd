@tool
extends RefCounted
## The lines and handles of one node, in world space, for the 3D and the 2D viewport alike.
##
## It only reads properties, since a node whose script is no tool has no methods in the editor.

const _Eyes := preload("../../host/senses/sight/eyes.gd")
const _Forward := preload("../../host/planning/forward.gd")
const _Handle := preload("handle.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _LampReadings := preload("../../host/senses/lights/readings.gd")
const _Palette := preload("../../debug/palette.gd")
const _PlacedListener := preload("../../host/planning/placed_listener.gd")
const _Places := preload("../../host/tables/places.gd")
const _SightHandles := preload("sight_handles.gd")
const _Visible := preload("../../host/senses/sight/visible.gd")
const _ZoneLines := preload("../../debug/zone_lines.gd")

const LISTENER := Color(0.35, 0.8, 1.0)
const EMITTER := Color(1.0, 0.65, 0.2)
const FORWARD := Color(0.5, 1.0, 0.5)
const SHIELD := Color(1.0, 0.4, 0.4)
const OBSERVER := Color(0.75, 0.55, 1.0)
const ROOM := Color(1.0, 0.95, 0.5)
const LAMP := Color(1.0, 0.5, 0.85)
const NOISE := _Palette.NOISE
const COLOURS: Array[Color] = [LISTENER, EMITTER, FORWARD, SHIELD, OBSERVER, ROOM, LAMP, NOISE]
const _SEGMENTS := 64
# The method that draws each node and its twin, by their class name without the 3D or 2D.
const _DRAWERS: Dictionary[String, StringName] = {
	PingListener = &"_add_listener",
	PingEyes = &"_add_eyes",
	PingVisible = &"_add_visible",
	PingEmitter = &"_add_emitter",
	PingObserver = &"_add_observer",
	PingRoom = &"_add_room",
	PingPortal = &"_add_portal",
	PingLight = &"_add_lamp",
	PingNoise = &"_add_noise",
}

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
	call(_drawer_of(node))


static func has_outline(object: Object) -> bool:
	return not _drawer_of(object).is_empty()


## The listener, or the shape under it that gives it its radius.
static func radius_holder(listener: Node) -> Object:
	var shape := _PlacedListener.round_shape_of(listener.get_children())
	return shape if shape else listener


## The listeners of the edited scene that a PingForwarder reaches.
static func targets_of(forwarder: Node) -> Array[Node]:
	var own := _Kinds.listener_above(forwarder)
	var scene := EditorInterface.get_edited_scene_root()
	var roots: Array = [own] if forwarder.target == _Forward.Aim.BELOW else forwarder.nodes
	if forwarder.target == _Forward.Aim.GROUP:
		roots = forwarder.get_tree().get_nodes_in_group(forwarder.group)
	var is_edited := func(root: Variant) -> bool:
		return is_instance_valid(root) and scene and (root == scene or scene.is_ancestor_of(root))
	var targets := _Forward.search(roots.filter(is_edited), forwarder.target)
	return targets.filter(func(target: Node) -> bool: return target != own)


static func _drawer_of(object: Object) -> StringName:
	var script: Script = object.get_script() if object is Node3D or object is Node2D else null
	while script and str(script.get_global_name()).left(-2) not in _DRAWERS:
		script = script.get_base_script()
	return _DRAWERS[str(script.get_global_name()).left(-2)] if script else &""


func _add_emitter() -> void:
	# A few characters bring dozens of emitters, whose spheres would hide the level.
	var is_selected := _node in EditorInterface.get_selection().get_selected_nodes()
	if _node.ping and (is_selected or _is_own()):
		_add_radius(_node.ping, EMITTER)


func _add_observer() -> void:
	_add_radius(_node, OBSERVER)


func _add_noise() -> void:
	_add_ball(_unit, NOISE)
	_add_radius(_node, NOISE)


func _add_portal() -> void:
	_add_ball(_unit, ROOM)
	for room: Variant in [_node.room_a, _node.room_b]:
		if is_instance_valid(room) and room.is_inside_tree():
			_add_arrow(_Places.position_of(room), ROOM)


# A level's lamps would hide it, so one that isn't selected shows only that it counts.
func _add_lamp() -> void:
	var light := _node.get_parent()
	if not _LampReadings.is_light(light, _is_2d):
		return
	var lamp := _LampReadings.shape(light).merged(_LampReadings.stirrings(light))
	_at = lamp.position
	_add_ball(_unit, LAMP)
	var selected := EditorInterface.get_selection().get_selected_nodes()
	if _node not in selected and light not in selected:
		return
	if lamp.is_directional:
		_add_arrow(_at + lamp.facing.normalized() * 12 * _unit, LAMP)
	elif _is_2d:
		var middle: Vector3 = _at + lamp.centre
		for side: float in [-1.0, 1.0]:
			var across: Vector3 = lamp.half_x * side
			var down: Vector3 = lamp.half_y * side
			_add_line(middle + across - down, middle + across + down, LAMP)
			_add_line(middle + down - across, middle + down + across, LAMP)
	elif lamp.angle < 360.0:
		_add_cone(lamp.facing.normalized(), lamp.angle, lamp.range, LAMP)
	else:
		_add_ball(lamp.range, LAMP)


func _add_listener() -> void:
	_add_radius(radius_holder(_node), LISTENER)
	var facing := _Places.facing_of(_node).normalized()
	var has_range: bool = _node.max_range > 0.0 and _node.max_range < INF
	if has_range and facing:
		_add_handle(_node, &"max_range", facing)
	if _node.cone_angle < 360.0 and facing:
		_add_cone(facing, _node.cone_angle, _node.max_range if has_range else 12 * _unit, LISTENER)
	elif has_range:
		_add_ball(_node.max_range, LISTENER)
	_add_forwards()


func _add_eyes() -> void:
	var frame := _ZoneLines.frame_of(_node)
	var zones := _Eyes.zones_of(_node)
	# A dozen guards' zones would hide the level, so in a level those that aren't selected show one.
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var is_selected := _node in selected or _node.owner in selected
	for index in zones.size() if is_selected or _is_own() else mini(zones.size(), 1):
		var outline := frame * _ZoneLines.of(zones[index], _node)
		if outline:
			lines.get_or_add(_ZoneLines.colour_of(index), PackedVector3Array()).append_array(
				outline
			)
	handles = _SightHandles.of_eyes(_node)
	_add_forwards()


func _add_visible() -> void:
	lines[_ZoneLines.POINT] = _ZoneLines.of_points(_node)
	handles = _SightHandles.of_visible(_node)
	if _node.radius and _node in EditorInterface.get_selection().get_selected_nodes():
		_add_radius(_node, _ZoneLines.POINT)


func _is_own() -> bool:
	return EditorInterface.get_edited_scene_root() in [_node, _node.owner]


func _add_forwards() -> void:
	for forwarder in _node.find_children("*", "PingForwarder", true, false):
		if not forwarder.enabled or _Kinds.listener_above(forwarder) != _node:
			continue
		for target in targets_of(forwarder):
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


func _add_cone(facing: Vector3, width: float, reach: float, colour: Color) -> void:
	var half := deg_to_rad(width) / 2.0
	var sides := _sides_of(facing)
	for side in sides:
		_add_arc(_at, facing * reach, side * reach, half, colour)
		for angle: float in [half, -half]:
			_add_line(_at, _at + (facing * cos(angle) + side * sin(angle)) * reach, colour)
	if not _is_2d:
		var rim := reach * sin(half)
		_add_arc(_at + facing * reach * cos(half), sides[0] * rim, sides[1] * rim, PI, colour)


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
