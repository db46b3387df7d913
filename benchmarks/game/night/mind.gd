extends Node3D
## A guard's head, by hand. Nothing runs between looks until a stage is due to change.

signal stage_changed(trace: Trace, before: StringName, after: StringName)

const Stage := preload("stage.gd")

## By the intruder's index.
var traces: Array[Trace] = []


class Trace:
	var mind: Node3D
	var source: Node3D
	var position: Vector3
	var velocity: Vector3
	var rank := 0
	## The awareness at the time [member since], and what it gains in a second.
	var level := 0.0
	var since := 0.0
	var rise := 0.0
	var seen_at := 0.0
	var held_from := 0.0
	var due := INF

	## With a strength of 0, it is lost from view.
	func sense(strength: float, now: float) -> void:
		if rise > 0.0:
			level = minf(level + rise * (now - since), 1.0)
		else:
			var falls_at := maxf(since, held_from + Stage.HOLD[rank])
			level = maxf(level - Stage.DECAY * maxf(now - falls_at, 0.0), 0.0)
		since = now
		rise = Stage.RATE * strength
		_aim()

	func see(place: Vector3, strength: float, now: float) -> void:
		velocity = (place - position) / (now - seen_at) if rise > 0.0 else Vector3.ZERO
		position = place
		sense(strength, now)
		seen_at = now
		held_from = now

	## Once it is due. Returns the rank that it had.
	func restage() -> int:
		var before := rank
		since = due
		if rise > 0.0:
			rank += 1
			level = Stage.AT[rank]
		else:
			level = Stage.AT[rank]
			rank -= 1
			held_from = due
		_aim()
		return before

	func _aim() -> void:
		if rise > 0.0:
			due = since + (Stage.AT[rank + 1] - level) / rise if rank < 3 else INF
		elif rank:
			due = maxf(since, held_from + Stage.HOLD[rank]) + (level - Stage.AT[rank]) / Stage.DECAY
		else:
			due = INF
