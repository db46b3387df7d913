@tool
class_name PingLocality
extends RefCounted
## How a pulse arrived.
##
## It is measured at the listener that heard the pulse, even if the pulse was forwarded from there.
## A locality that a script keeps never changes, and writing to one affects no other responder.

# A constant would be a new member, which a released class can't gain.
# gdlint: disable=duplicated-load

## The square of [member distance].
var distance_squared := 0.0
## From the ping to the listener; 0 where there is none to measure.
var distance: float:
	get:
		return sqrt(distance_squared)
	set(_value):
		preload("../protocol/checks.gd").read_only("distance")
## The share of the signal that is left, from 0 to 1.
var attenuation := 1.0
## Where the pulse seems to come from: the last corner or portal on its way, a scent's freshest
## mark, or else the ping's position.
var origin := Vector3.ZERO
## [member origin] for 2D games.
var origin_2d: Vector2:
	get:
		return Vector2(origin.x, origin.y)
	set(_value):
		preload("../protocol/checks.gd").read_only("origin_2d")
## The listener that passed the pulse on; null if this one heard it itself, or once that is freed.
var forwarded_by: Node:
	get:
		return instance_from_id(_forwarder_id)
	set(_value):
		preload("../protocol/checks.gd").read_only("forwarded_by")

var _forwarder_id := 0


# Returns whether native/layout.c could see from this where a script's variables lie.
func _show_layout(library: StringName, version: int = Engine.get_version_info().hex) -> bool:
	return ClassDB.class_call_static(
		library, &"learn_layout", self, get_script(), distance_squared, attenuation, origin, version
	)
