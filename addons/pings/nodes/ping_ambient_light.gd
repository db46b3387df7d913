@tool
@icon("../icons/ping_ambient_light.svg")
class_name PingAmbientLight
extends Node
## Sets [code]Pings.ambient_light[/code], the light that is everywhere, while it is in the tree.
##
## Of several, the last to enter counts. Without one the level is 1, so lamps add nothing.

const _Checks := preload("../protocol/checks.gd")
const _Host := preload("../host/host.gd")

## From 0, where only lamps show anything, to 1, broad daylight. It can be animated.
@export_range(0.0, 1.0, 0.01) var level := 0.1:
	set(value):
		if _Checks.share("level", value):
			level = value
			if _host:
				_host.senses.lights.tell_ambient()

var _host: _Host


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_host = _Host.find()
		if _host:
			_host.senses.lights.add_ambience(self)
	elif what in [NOTIFICATION_EXIT_TREE, NOTIFICATION_PREDELETE] and _host:
		_host.senses.lights.remove_ambience(self)
		_host = null
