@tool
class_name PingTrace
extends RefCounted
## What a [PingMemory] holds of one source.

# A constant would be a new member, which a released class can't gain.
# gdlint: disable=duplicated-load

## Null for pings with no source, or once the source is freed.
var source: Object:
	get:
		return instance_from_id(get_meta(&"_state").source_id) if has_meta(&"_state") else null
	set(_value):
		preload("../protocol/checks.gd").read_only("source")
## Where its last pulse seemed to come from. A broadcast or a send leaves it as it is.
var position := Vector3.ZERO:
	get:
		return get_meta(&"_state").position if has_meta(&"_state") else position
	set(value):
		if has_meta(&"_state"):
			get_meta(&"_state").position = value
		else:
			position = value
## [member position] for 2D games.
var position_2d: Vector2:
	get:
		return Vector2(position.x, position.y)
	set(value):
		position = Vector3(value.x, value.y, 0.0)
## The attenuation of that pulse.
var strength := 0.0:
	get:
		return get_meta(&"_state").strength if has_meta(&"_state") else strength
	set(value):
		if has_meta(&"_state"):
			get_meta(&"_state").strength = value
		else:
			strength = value
## Seconds since that pulse.
var age: float:
	get:
		return get_meta(&"_state").age() if has_meta(&"_state") else 0.0
	set(_value):
		preload("../protocol/checks.gd").read_only("age")
## From 0 to 1. It rises with each pulse, and decays. A value that you assign is clamped to that
## range, and decays from there.
var awareness := 0.0:
	get:
		return get_meta(&"_state").awareness() if has_meta(&"_state") else awareness
	set(value):
		if has_meta(&"_state"):
			get_meta(&"_state").revise_awareness(value)
		else:
			awareness = value
## Whether the awareness has reached the memory's threshold. Assigning it fires no signal; with
## false, [signal PingMemory.noticed] can come again.
var is_noticed := false:
	get:
		return get_meta(&"_state").is_noticed if has_meta(&"_state") else is_noticed
	set(value):
		if has_meta(&"_state"):
			get_meta(&"_state").revise_noticed(value)
		else:
			is_noticed = value
