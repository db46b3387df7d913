@tool
@icon("../icons/ping.svg")
class_name PingSight
extends Ping
## The ping of something that can be seen. Only [PingEyes3D] and [PingEyes2D] take it.
##
## A [PingVisible3D] or [PingVisible2D] keeps one live. Its attenuation is the strength with which
## the body is seen. It starts with no limit of [member Ping.radius], a constant
## [member Ping.falloff], and [member Ping.follows_source] and [member Ping.occluded] on. One that
## doesn't follow its source is one point; one that isn't occluded shows through walls and darkness.

# Not in `_init`, which a subclass's own would replace.
@warning_ignore("unused_private_class_variable")
var _is_sight := _start_as_sight()


func _start_as_sight() -> bool:
	radius = INF
	falloff = Falloff.CONSTANT
	follows_source = true
	occluded = true
	return true
