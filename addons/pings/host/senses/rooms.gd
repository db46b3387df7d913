@tool
extends RefCounted
## What the 3D and 2D room and portal nodes share.

const _Checks := preload("../../protocol/checks.gd")
const _NodeEntry := preload("../tables/node_entry.gd")
const _PlacedEntry := preload("../tables/placed_entry.gd")
const _Places := preload("../tables/places.gd")


class _Portal:
	extends "../tables/placed_entry.gd"

	func _init(portal: Node, columns: Callable) -> void:
		super(portal, "Portals", columns.bind(portal, _id_of_room))

	# A room gets a new id whenever it enters the tree.
	func _id_of_room(room: Node) -> int:
		if not room.tree_entered.is_connected(changed):
			room.tree_entered.connect(changed)
		var entry := tables.registries.Rooms.of(room)
		return entry.id if entry else 0


static func room_entry(room: Node) -> _NodeEntry:
	return _PlacedEntry.new(room, "Rooms", room_columns.bind(room))


static func portal_entry(portal: Node) -> _NodeEntry:
	return _Portal.new(portal, portal_columns)


static func check_size(size: Variant) -> bool:
	if size.is_finite() and size == size.abs():
		return true
	return _Checks.fail("size must be finite and 0 or more along each axis, not %s." % [size])


static func portal_warnings(portal: Node) -> PackedStringArray:
	if portal.room_a == portal.room_b:
		return ["It joins nothing. Choose two different rooms; an empty one is the outside."]
	return []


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


## Those that are no plain properties.
static func portal_columns(portal: Node, id_of_room: Callable) -> Dictionary:
	var row := _placed_row(portal)
	for side: String in ["room_a", "room_b"]:
		var joins: bool = row.space != 0 and is_instance_valid(portal.get(side))
		row[side] = id_of_room.call(portal.get(side)) if joins else 0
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
