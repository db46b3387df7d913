@tool
class_name PingTrace
extends RefCounted
## What a [PingMemory] holds of one source.

const _Clock := preload("clock.gd")

## Null for pings with no source, or once the source is freed.
var source: Object:
	get:
		return instance_from_id(_source_id)
## Where its last pulse seemed to come from. A broadcast or a send leaves it as it is.
var position := Vector3.ZERO
## [member position] for 2D games.
var position_2d: Vector2:
	get:
		return Vector2(position.x, position.y)
## The attenuation of that pulse.
var strength := 0.0
## Seconds since that pulse.
var age: float:
	get:
		return (_clock.ticks - _sensed_at) / _Clock.TICKS_PER_SECOND if _clock else 0.0
## From 0 to 1. It rises with each pulse, and decays.
var awareness := 0.0
## Whether the awareness has reached the memory's threshold.
var is_noticed := false

var _source_id := 0
var _sensed_at := 0
var _clock: _Clock
