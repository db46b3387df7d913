@tool
extends "../../tables/node_entry.gd"
## A PingVisible3D or PingVisible2D: it keeps its points in the core, and its ping live.
##
## Those of one object share one ping, since each takes over what it finds live. So do they with the
## ping that a load brings back.

const _Bodies := preload("../bodies.gd")
const _BodyPoint := preload("body_point.gd")
const _Emitting := preload("../../timing/emitting.gd")
const _Kinds := preload("../../tables/node_kinds.gd")
const _LivePings := preload("../../timing/live_pings.gd")
const _OpenHosts := preload("../../base/open_hosts.gd")
const _PingTypes := preload("../../tables/ping_types.gd")
const _Places := preload("../../tables/places.gd")

var sight: PingSight

var _emitting: _Emitting
var _source: Node
var _type: Script
# The nodes that its points are at.
var _places: Array[Node] = []
var _points: Array[_BodyPoint] = []
# A node for each of `points`, which the core locates as it does a marker.
var _stand_ins: Array[Node] = []
var _is_due := false


func _init(own_node: Node) -> void:
	super(own_node, "Visibles")
	own_node.visibility_changed.connect(changed)


## Like the other static functions, it only reads properties, so it works in the editor.
static func source_of(visible: Node) -> Node:
	var chosen: Node = visible.body if is_instance_valid(visible.body) else null
	for each: Node in [chosen, _Bodies.actor_of(visible)]:
		if _is_placed_like(each, visible):
			return each
	var holder := _Bodies.body_of(visible)
	return holder if _is_placed_like(holder, visible) and not _is_scenery(holder) else visible


static func type_of(visible: Node) -> Script:
	return visible.ping.get_script() if visible.ping else PingSight


static func markers_of(visible: Node) -> Array[Node]:
	var kind := "Marker2D" if visible is CanvasItem else "Marker3D"
	return visible.find_children("*", kind, true, false)


## Where its points are now, in world space.
static func positions_of(visible: Node) -> PackedVector3Array:
	var positions := PackedVector3Array()
	for point: Variant in visible.global_transform * visible.points:
		positions.append(_Places.from_2d(point) if point is Vector2 else point)
	positions.append_array(markers_of(visible).map(_Places.position_of))
	return positions if positions else PackedVector3Array([_Places.position_of(visible)])


static func row_of(visible: Node) -> Dictionary:
	return {visibility = visible.visibility if visible.is_visible_in_tree() else 0.0}


static func warnings(visible: Node) -> PackedStringArray:
	var trouble := _PingTypes.preset_trouble(visible.ping.get_script()) if visible.ping else ""
	if is_instance_valid(visible.body) and not _is_placed_like(visible.body, visible):
		trouble = "Its body has no place in this node's world. Choose another, or none."
	return [trouble] if trouble else []


## Gives a new sight the node's settings.
static func set_up(ping: PingSight, visible: Node) -> PingSight:
	ping.radius = visible.radius if visible.radius else INF
	ping.interval = visible.interval
	ping.duration = INF
	ping.follows_source = true
	return ping


static func check_points(points: Variant) -> bool:
	for point: Variant in points:
		if not point.is_finite():
			return _Checks.fail("each of points must be finite, not %s." % point)
	return true


func notify(what: int) -> void:
	super(what)
	if what == Node.NOTIFICATION_POST_ENTER_TREE:  # By now its markers have entered too.
		body_changed()


func row() -> Dictionary:
	return row_of(node)


func body_changed() -> void:
	if is_in_tree:
		_put_points()
		_look_soon()


func preset_changed() -> void:
	_end_sight()
	body_changed()


func pulse_changed() -> void:
	if not (sight and sight.is_live):
		return
	if sight.interval == node.interval:
		sight.radius = node.radius if node.radius else INF
	else:
		_end_sight()
		_emit()  # Before another node of the same body can.


func _entered() -> void:
	_emitting = _OpenHosts.newest().emitting


func _exiting() -> void:
	_end_sight()
	_drop_points()
	super()


func _look_soon() -> void:
	if is_in_tree and not _is_due:
		_is_due = true
		tables.before_step.append(_look)


func _look() -> void:
	_is_due = false
	if not is_in_tree:
		return
	_put_points()
	if sight and sight.is_live:
		return
	for ping: Ping in _emitting.live.matching(_type, _source):
		if ping.get_script() == _type and ping.duration == INF and not ping.peer_id:
			_keep(ping)
			return
	_emit()


func _emit() -> void:
	var ping: PingSight = _emitting.presets.copy(node.ping) if node.ping else PingSight.new()
	if not ping:
		return
	if _emitting.emit_prepared(set_up(ping, node), _source, _LivePings.Where.AT_SOURCE, null):
		_keep(ping)
	else:
		_look_soon()


func _keep(ping: PingSight) -> void:
	sight = ping
	ping.ended.connect(_look_soon, CONNECT_ONE_SHOT)


func _end_sight() -> void:
	if sight:
		sight.cancel()
	sight = null


func _put_points() -> void:
	var source := source_of(node)
	var type := type_of(node)
	var nodes := _placed_stand_ins() + markers_of(node)
	if nodes.is_empty():
		nodes.append(node)
	# Markers may come and go at any depth, such as under a bone's attachment.
	for each: Node in [node] + node.find_children("*", "", true, false):
		if not each.child_order_changed.is_connected(_look_soon):
			each.child_order_changed.connect(_look_soon)
	if not is_same(source, _source):
		_end_sight()
	elif nodes == _places and type == _type:
		return
	_drop_points()
	_source = source
	_type = type
	_places = nodes
	var columns := {visible = id, source = anchor_id_of(source), type = tables.types.id_of(type)}
	for each in nodes:
		_points.append(_BodyPoint.new(tables, each, columns))


func _drop_points() -> void:
	for point in _points:
		point.remove()
	_points.clear()
	_places = []


func _placed_stand_ins() -> Array[Node]:
	var points: Variant = node.points
	while _stand_ins.size() > points.size():
		_stand_ins.pop_back().queue_free()
	while _stand_ins.size() < points.size():
		_stand_ins.append(ClassDB.instantiate(&"Node2D" if node is CanvasItem else &"Node3D"))
		node.add_child(_stand_ins[-1], false, Node.INTERNAL_MODE_BACK)
	for index in _stand_ins.size():
		_stand_ins[index].position = points[index]
	return _stand_ins


static func _is_placed_like(other: Node, visible: Node) -> bool:
	var is_alike := _Places.has_place(other) and other is CanvasItem == visible is CanvasItem
	return is_alike and other.is_inside_tree()


# An instanced level or room is no object, though it looks like one from below.
static func _is_scenery(holder: Node) -> bool:
	for index in holder.get_child_count(true):
		var part := holder.get_child(index, true)
		if _Kinds.moves_freely(part) or _Kinds.is_map(part) or _is_scenery(part):
			return true
	return false
