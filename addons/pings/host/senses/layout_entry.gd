@tool
extends "../tables/node_entry.gd"
## The row of a room or a portal, which is sent again when its node has moved.

var _node: Node
var _sent_transform: Variant
# Of a portal, the entries of the rooms that its row names; of a room, the instance ids of the
# entries that name it.
var _rooms: Array[RefCounted] = []
var _portals: Dictionary[int, bool] = {}


func _init(registry_name: StringName, node: Node, make_row: Callable) -> void:
	super(registry_name, make_row)
	_node = node
	node.set_notify_transform(true)
	node.set_notify_local_transform(true)


func notify(what: int) -> void:
	match what:
		Node.NOTIFICATION_ENTER_TREE:
			super(what)
			if is_registered:
				host.carriers.add(_node, _look)
				# Portals name their rooms by id, and this one has a new id.
				for portal in _portals:
					instance_from_id(portal).changed()
		Node.NOTIFICATION_EXIT_TREE:
			if host:
				host.carriers.remove(_node)
			forget_rooms()
			super(what)
		Node3D.NOTIFICATION_TRANSFORM_CHANGED:
			_look()
		Node3D.NOTIFICATION_LOCAL_TRANSFORM_CHANGED, CanvasItem.NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			# These come at once, on whichever thread made the move. The other comes between passes.
			if Thread.is_main_thread():
				_look()
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			changed()


func row() -> Dictionary:
	_sent_transform = _node.get_global_transform()
	host.carriers.poll_parent_of(_node)
	return super()


## Returns the room's id, and has this portal's row sent again when the room gets another.
func name_room(room: RefCounted) -> int:
	_rooms.append(room)
	room._portals[get_instance_id()] = true
	return room.id


func forget_rooms() -> void:
	for room in _rooms:
		room._portals.erase(get_instance_id())
	_rooms.clear()


func _look() -> void:
	if is_registered and _node.get_global_transform() != _sent_transform:
		changed()
