@tool
extends "node_entry.gd"
## A row that holds its node's place, as a room's does, and so is sent again when that has moved.

var _sent_transform: Variant


func _init(own_node: Node, kind: String, more_columns: Callable) -> void:
	super(own_node, kind, more_columns)
	node.set_notify_transform(true)
	node.set_notify_local_transform(true)


func notify(what: int) -> void:
	match what:
		Node3D.NOTIFICATION_TRANSFORM_CHANGED:
			_look()
		Node3D.NOTIFICATION_LOCAL_TRANSFORM_CHANGED, CanvasItem.NOTIFICATION_LOCAL_TRANSFORM_CHANGED:
			# These come at once, on whichever thread made the move. The other comes between passes.
			if Thread.is_main_thread():
				_look()
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			changed()
		_:
			super(what)


func row() -> Dictionary:
	_sent_transform = node.get_global_transform()
	tables.moving_parents.poll_parent_of(node)
	return super()


func _entered() -> void:
	tables.moving_parents.add(node, _look)


func _exiting() -> void:
	tables.moving_parents.remove(node)
	remove()


func _look() -> void:
	if is_registered and node.get_global_transform() != _sent_transform:
		changed()
