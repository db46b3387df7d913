@tool
extends RefCounted
## What the pings that one step admits have in common, so that admitting touches none of them.

const _Clock := preload("../../protocol/clock.gd")

## The time of that step; until it has run, the time of the step before.
var ticks: int
var clock: _Clock
## The keeper of the live pings. Its instance id, because it holds the pings that hold this.
var keeper_id: int


func _init(keeper: Object, shared_clock: _Clock, at: int) -> void:
	keeper_id = keeper.get_instance_id()
	clock = shared_clock
	ticks = at


func keeper() -> Object:
	return instance_from_id(keeper_id)


func start_time(delay: float) -> float:
	return _start(delay) / _Clock.TICKS_PER_SECOND


func age(delay: float) -> float:
	return maxi(clock.ticks - _start(delay), 0) / _Clock.TICKS_PER_SECOND


func _start(delay: float) -> int:
	return ticks + _Clock.to_ticks(delay)
