@tool
@icon("../icons/ping_room_3d.svg")
class_name PingRoom3D
extends Node3D
## A box that pings with [member Ping.through_portals] leave only by a [PingPortal3D].
##
## A point belongs to the smallest room round it, or else to the outside.

const _Rooms := preload("../host/senses/rooms.gd")

## The size of the box, round the node's origin. It turns and scales with the node.
@export_custom(PROPERTY_HINT_NONE, "suffix:m") var size := Vector3(4, 3, 4):
	set(value):
		if _Rooms.check_size(value):
			size = value
			_entry.changed()
			update_gizmos()

var _entry := _Rooms.room_entry(self)


func _notification(what: int) -> void:
	_entry.notify(what)
