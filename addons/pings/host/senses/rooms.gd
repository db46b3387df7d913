@tool
extends "../tables/node_entry.gd"
## The row of a room or a portal. It holds the node's place, so it is sent again after a move.

const _Places := preload("../tables/places.gd")

var _sent_transform: Variant


func _init(own_node: Node, kind: String) -> void:
	super(own_node, kind)
	node.set_notify_transform(true)
	node.set_notify_local_transform(true)


static func check_size(size: Variant) -> bool:
	if size.is_finite() and size == size.abs():
		return true
	return _Checks.fail("size must be finite and 0 or more along each axis, not %s." % [size])


static func room_columns(room: Node) -> Dictionary:
	var columns := _placed_columns(room, "Rooms", "centre")
	var axes: Variant = room.global_basis if room is Node3D else room.global_transform
	for axis: String in ["x", "y", "z"]:
		var half := Vector3.ZERO
		if room is Node3D:
			half = axes[axis] * room.size[axis] / 2.0
		elif axis != "z":
			half = _Places.from_2d(axes[axis] * room.size[axis] / 2.0)
		columns["half_" + axis] = half if half.is_finite() else Vector3.ZERO
	return columns


static func portal_columns(portal: Node, id_of_room: Callable) -> Dictionary:
	var columns := _placed_columns(portal, "Portals", "position")
	for side: String in ["room_a", "room_b"]:
		var joins: bool = columns.space != 0 and is_instance_valid(portal.get(side))
		columns[side] = id_of_room.call(portal.get(side)) if joins else 0
	return columns


func notify(what: int) -> void:
	match what:
		Node3D.NOTIFICATION_TRANSFORM_CHANGED:
			look()
		Node3D.NOTIFICATION_LOCAL_TRANSFORM_CHANGED, CanvasItem.NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			# These come at once, on whichever thread made the move. The other comes between passes.
			if Thread.is_main_thread():
				look()
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			changed()
		_:
			super(what)


func openness_changed(openness: float) -> void:
	if is_registered:
		registry.note_openness(id, openness)


func look() -> void:
	if is_registered and node.get_global_transform() != _sent_transform:
		changed()


func row() -> Dictionary:
	_sent_transform = node.get_global_transform()
	tables.moving_parents.poll_parent_of(node)
	return room_columns(node) if _kind == "Rooms" else portal_columns(node, _id_of_room)


func _entered() -> void:
	tables.moving_parents.add(node, look)


func _exiting() -> void:
	tables.moving_parents.remove(node)
	remove()


# A room gets a new id whenever it enters the tree.
func _id_of_room(room: Node) -> int:
	if not room.tree_entered.is_connected(changed):
		room.tree_entered.connect(changed)
	var entry := tables.registries.Rooms.of(room)
	return entry.id if entry else 0


# One with no finite place is in a space of its own, where it affects nothing.
static func _placed_columns(placed: Node, kind: String, place_column: String) -> Dictionary:
	var position := _Places.position_of(placed)
	var is_sound := (
		position.is_finite() or _Checks.point("the position of " + placed.name, position)
	)
	var columns := properties_of(placed, kind)
	columns.name = str(placed.name)
	columns.space = _Places.space_of(placed, placed is CanvasItem) if is_sound else 0
	columns[place_column] = position if is_sound else Vector3.ZERO
	return columns
