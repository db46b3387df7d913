@tool
@icon("../icons/ping_wall.svg")
class_name PingWall
extends Node
## Says how much of an occluded ping its parent lets through. A body without one lets nothing pass.
##
## It applies to its parent and the colliders below that, in 3D or 2D, unless a nearer one does.
## Directly under an area, such as smoke, or under a character, it makes a wall of that.

const _Checks := preload("../protocol/checks.gd")
const _Host := preload("../host/host.gd")

## The share that passes: about 0.8 for a curtain, 0.3 for a door, 0 for concrete.
@export_range(0.0, 1.0, 0.01) var transmission := 0.5:
	set(value):
		if _Checks.share("transmission", value):
			transmission = value
			if _host:
				_host.senses.rays.put_wall(self)

var _host: _Host


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_host = _Host.find()
		transmission = transmission
		if _host:
			_host.senses.rays.check_wall(self)
	elif what == NOTIFICATION_EXIT_TREE and _host:
		_host.senses.rays.remove_wall(get_parent())
		_host = null


func _get_configuration_warnings() -> PackedStringArray:
	return preload("../host/senses/walls/placement.gd").warnings(get_parent())
