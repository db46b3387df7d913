extends CharacterBody3D
## A guard's memory. Nothing runs between stimuli: awareness is worked out when it is wanted.

signal noticed(trace: Trace)
signal forgotten(trace: Trace)

const Trace := preload("trace.gd")

const GAIN := 0.3
const THRESHOLD := 0.6
## In ticks.
const SPAN := 300
const NEVER := 1 << 62

var traces: Dictionary[Node3D, Trace] = {}
## No trace lapses before this tick.
var lapses_at := NEVER

@onready var head: Marker3D = $Head


func sense(source: Node3D, place: Vector3, strength: float, now: int) -> void:
	var trace: Trace = traces.get(source)
	if trace == null:
		trace = Trace.new()
		trace.source = source
		traces[source] = trace
		lapses_at = mini(lapses_at, now + SPAN)
	trace.peak = minf(trace.awareness_at(now) + GAIN * strength, 1.0)
	trace.sensed_at = now
	trace.position = place
	trace.strength = strength
	if trace.peak >= THRESHOLD and not trace.is_noticed:
		trace.is_noticed = true
		noticed.emit(trace)


func forget_the_lapsed(now: int) -> void:
	lapses_at = NEVER
	for trace: Trace in traces.values():
		if trace.sensed_at + SPAN > now:
			lapses_at = mini(lapses_at, trace.sensed_at + SPAN)
			continue
		traces.erase(trace.source)
		if trace.is_noticed:
			forgotten.emit(trace)
