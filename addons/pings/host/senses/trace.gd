@tool
extends "../tables/entry.gd"
## What one memory holds of one source. The game sees it through a [PingTrace], which keeps this as
## its metadata `_state`, also once it is forgotten.

const _Checks := preload("../../protocol/checks.gd")
const _Clock := preload("../../protocol/clock.gd")
const _NodeEntry := preload("../tables/node_entry.gd")

var memory: Node
## The instance id of its source, also once that is freed.
var source_id: int
var position := Vector3.ZERO
var strength := 0.0
## The ticks of its last pulse.
var sensed_at := 0
var clock: _Clock
## Null once it is forgotten, so that the two don't hold each other.
var shown := PingTrace.new()
## The core decides these, and hears of what the game assigns. The awareness is on a falling line.
var peak := 0.0
var peaked_at := 0
var decay := 0.0
var is_noticed := false


func _init() -> void:
	shown.set_meta(&"_state", self)


func age() -> float:
	return (clock.ticks - sensed_at) / _Clock.TICKS_PER_SECOND


## It moves on only once a step's table has run.
func awareness() -> float:
	if not decay:
		return peak
	return maxf(peak - decay * ((registry.recollected_at - peaked_at) / _Clock.TICKS_PER_SECOND), 0)


## Keeps the awareness at this until the core gives it a new line.
func hold(value: float) -> void:
	peak = value
	decay = 0.0


func revise_awareness(value: float) -> void:
	value = clampf(value, 0.0, 1.0)
	if _Checks.share("awareness", value):
		hold(value)
		_revise(value, -1)


func revise_noticed(value: bool) -> void:
	is_noticed = value
	_revise(NAN, int(value))


func row() -> Dictionary:
	return _NodeEntry.properties_of(memory, "Traces")


func _revise(new_awareness: float, new_noticed: int) -> void:
	if not Thread.is_main_thread():
		_revise.call_deferred(new_awareness, new_noticed)
	elif is_registered:
		registry.revise(id, new_awareness, new_noticed)
