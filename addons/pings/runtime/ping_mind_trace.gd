@tool
class_name PingMindTrace
extends PingTrace
## What a [PingMind] believes of one source, whichever senses told it.
##
## It keeps itself up to date, so it can sit on a blackboard. Once forgotten it stays as it was.

const _Checks := preload("../protocol/checks.gd")

## The name of its stage, or empty below the first.
var stage: StringName:
	get:
		return get_meta(&"_state").stage if has_meta(&"_state") else &""
	set(_value):
		_Checks.read_only("stage")
## How the source was moving when it was last sensed.
var velocity: Vector3:
	get:
		return get_meta(&"_state").read(&"velocity") if has_meta(&"_state") else Vector3.ZERO
	set(_value):
		_Checks.read_only("velocity")
## [member velocity] for 2D games.
var velocity_2d: Vector2:
	get:
		return Vector2(velocity.x, velocity.y)
	set(_value):
		_Checks.read_only("velocity_2d")
## Whose report the place comes from, or null if the mind has sensed it itself.
var told_by: Object:
	get:
		return get_meta(&"_state").teller() if has_meta(&"_state") else null
	set(_value):
		_Checks.read_only("told_by")
## What each ping type has added to the awareness, by the type's name, the most first.
var raised_by: Dictionary:
	get:
		return get_meta(&"_state").raised_by() if has_meta(&"_state") else {}
	set(_value):
		_Checks.read_only("raised_by")
