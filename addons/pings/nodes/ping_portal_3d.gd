@tool
@icon("../icons/ping_portal_3d.svg")
class_name PingPortal3D
extends Node3D
## A point through which pings pass between two rooms, such as the middle of a doorway.

const _Checks := preload("../protocol/checks.gd")
const _Rooms := preload("../host/senses/rooms.gd")

## The room on one side; none is the outside.
@export var room_a: PingRoom3D:
	set(value):
		room_a = value
		_entry.changed()
		update_configuration_warnings()
## The room on the other side; none is the outside.
@export var room_b: PingRoom3D:
	set(value):
		room_b = value
		_entry.changed()
		update_configuration_warnings()
## From 0, shut, to 1, open. Animate it with the door.
@export_range(0.0, 1.0, 0.01) var openness := 1.0:
	set(value):
		if _Checks.share("openness", value):
			openness = value
			_entry.changed()
## The share of the signal that it takes when open.
@export_range(0.0, 1.0, 0.01) var open_loss := 0.0:
	set(value):
		if _Checks.share("open_loss", value):
			open_loss = value
			_entry.changed()
## The share that it takes when shut. At 1 it is then no way at all.
@export_range(0.0, 1.0, 0.01) var shut_loss := 1.0:
	set(value):
		if _Checks.share("shut_loss", value):
			shut_loss = value
			_entry.changed()

var _entry := _Rooms.portal_entry(self)


func _notification(what: int) -> void:
	_entry.notify(what)


func _get_configuration_warnings() -> PackedStringArray:
	return _Rooms.portal_warnings(self)
