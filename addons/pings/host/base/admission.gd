@tool
extends RefCounted
## What the pings that one step admits have in common, so that admitting touches none of them.

const _Clock := preload("../../protocol/clock.gd")

## Until that step has run.
const OPEN := 1 << 63

## The time of that step; while it is [constant OPEN], the time of the step before.
var ticks: int:
	get:
		return clock.ticks if ticks == OPEN else ticks
var clock: _Clock

# An instance id, because the keeper holds the pings that hold this.
var _keeper_id: int


func _init(live_pings: Object, shared_clock: _Clock, at: int) -> void:
	_keeper_id = live_pings.get_instance_id()
	clock = shared_clock
	ticks = at


## The timing/live_pings.gd that a live ping tells when it is reshaped or cancelled.
func keeper() -> Object:
	return instance_from_id(_keeper_id)


func start_time(delay: float) -> float:
	return _start(delay) / _Clock.TICKS_PER_SECOND


func age(delay: float) -> float:
	return maxi(clock.ticks - _start(delay), 0) / _Clock.TICKS_PER_SECOND


func _start(delay: float) -> int:
	return ticks + _Clock.to_ticks(delay)
