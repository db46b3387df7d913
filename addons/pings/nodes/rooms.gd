@tool
extends RefCounted
## What the 3D and 2D room and portal nodes share.

const _Checks := preload("../runtime/checks.gd")
const _NodeEntry := preload("../runtime/node_entry.gd")
const _Places := preload("../runtime/places.gd")


static func room_entry(room: Node) -> _NodeEntry:
	room.set_notify_transform(true)
	return _NodeEntry.new(&"rooms", _room_row.bind(room))


static func portal_entry(portal: Node) -> _NodeEntry:
	portal.set_notify_transform(true)
	return _NodeEntry.new(&"portals", _portal_row.bind(portal))


static func notify(entry: _NodeEntry, what: int) -> void:
	entry.notify(what)
	if what == Node3D.NOTIFICATION_TRANSFORM_CHANGED:
		entry.changed()


static func check_size(size: Variant) -> bool:
	if size.is_finite() and size == size.abs():
		return true
	return _Checks.fail("size must be finite and 0 or more along each axis, not %s." % [size])


static func portal_warnings(portal: Node) -> PackedStringArray:
	if portal.room_a == portal.room_b:
		return ["It joins nothing. Choose two different rooms; an empty one is the outside."]
	return []


static func _room_row(room: Node) -> Dictionary:
	# Portals name their rooms by id, and a room gets a new one whenever it enters the tree.
	for portal: _NodeEntry in room._entry.host.portals.entries:
		if portal:
			portal.changed()
	return room_columns(room)


static func room_columns(room: Node) -> Dictionary:
	var row := _placed_row(room)
	row.centre = row.position
	row.erase("position")
	var axes: Variant = room.global_basis if room is Node3D else room.global_transform
	for axis: String in ["x", "y", "z"]:
		var half := Vector3.ZERO
		if room is Node3D:
			half = axes[axis] * room.size[axis] / 2.0
		elif axis != "z":
			half = _Places.from_2d(axes[axis] * room.size[axis] / 2.0)
		row["half_" + axis] = half if half.is_finite() else Vector3.ZERO
	return row


static func _portal_row(portal: Node) -> Dictionary:
	return portal_columns(portal, func(room: Node) -> int: return room._entry.id)


static func portal_columns(portal: Node, id_of_room: Callable) -> Dictionary:
	var row := _placed_row(portal)
	for side: String in ["room_a", "room_b"]:
		row[side] = id_of_room.call(portal.get(side)) if is_instance_valid(portal.get(side)) else 0
	for property: String in ["openness", "open_loss", "shut_loss"]:
		row[property] = portal.get(property)
	return row


# One with no finite place is in a space of its own, where it affects nothing.
static func _placed_row(node: Node) -> Dictionary:
	var position := _Places.position_of(node)
	var is_sound := _Checks.point("the position of %s" % node.name, position)
	return {
		name = str(node.name),
		space = _Places.space_of(node, node is CanvasItem) if is_sound else 0,
		position = position if is_sound else Vector3.ZERO,
	}
