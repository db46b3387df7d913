@tool
@icon("../icons/ping_room_2d.svg")
class_name PingRoom2D
extends Node2D
## A rectangle that pings with [member Ping.through_portals] leave only by a [PingPortal2D].
##
## A point belongs to the smallest room round it, or else to the outside.

const _Rooms := preload("../host/senses/rooms.gd")

## The size of the rectangle, round the node's origin. It turns and scales with the node.
@export_custom(PROPERTY_HINT_NONE, "suffix:px") var size := Vector2(256, 256):
	set(value):
		if _Rooms.check_size(value):
			size = value
			_entry.changed()
			queue_redraw()

var _entry := _Rooms.room_entry(self)


func _notification(what: int) -> void:
	_entry.notify(what)
