extends RefCounted
## What a guard knows of one intruder.

const DECAY_A_TICK := 0.2 / 60.0

var source: Node3D
var position: Vector3
var strength := 0.0
var is_noticed := false
## The tick of the last stimulus, and the awareness then.
var sensed_at := 0
var peak := 0.0


func awareness_at(now: int) -> float:
	return maxf(peak - DECAY_A_TICK * (now - sensed_at), 0.0)
