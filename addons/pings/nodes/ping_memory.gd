@tool
@icon("../icons/ping_memory.svg")
class_name PingMemory
extends PingResponder
## Remembers the source of each ping that it gets: where, when, how strongly, and how aware it is.
##
## Put it under a listener, and list the [member PingResponder.ping_types] to remember; with none it
## remembers all. To feed it from eyes and ears, put it under the eyes, and let the ears forward
## only the sounds to those, with shields.

## A source's awareness has reached the [member threshold]. It comes once until that is forgotten,
## and again for each such source that a load brings back.
signal noticed(trace: PingTrace)
## A source that was noticed has been silent for the [member span], or a load or a reset has
## replaced what the memory held.
signal forgotten(trace: PingTrace)

const _Host := preload("../host/host.gd")

## The silence after which a source is forgotten.
@export_range(0.0, 60.0, 0.01, "or_greater", "suffix:s") var span := 5.0:
	set(value):
		if _Checks.seconds_or_forever("span", value):
			span = value
			_settings_changed()
## Each pulse adds this, times its attenuation, to the awareness.
@export_range(0.0, 4.0, 0.01, "or_greater") var gain := 1.0:
	set(value):
		if _Checks.finite_amount("gain", value):
			gain = value
			_settings_changed()
## What the awareness loses in a second.
@export_range(0.0, 4.0, 0.01, "or_greater", "suffix:/s") var decay := 0.2:
	set(value):
		if _Checks.finite_amount("decay", value):
			decay = value
			_settings_changed()
## The awareness at which a source is noticed.
@export_range(0.0, 1.0, 0.01) var threshold := 0.0:
	set(value):
		if _Checks.share("threshold", value):
			threshold = value
			_settings_changed()

var _host: _Host
# The entries of memories.gd, by the instance id of their source.
var _traces := {}
var _clearings := 0


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE and not _host:
		_host = _Host.find()
	elif what == NOTIFICATION_PREDELETE:
		clear()


## Everything that it remembers, noticed or not, the highest awareness first.
func get_traces() -> Array[PingTrace]:
	var entries := _traces.values()
	entries.sort_custom(
		func(a: RefCounted, b: RefCounted) -> bool: return a.state.awareness > b.state.awareness
	)
	var traces: Array[PingTrace] = []
	for entry: RefCounted in entries:
		traces.append(entry.shown)
	return traces


## What it remembers of one source, or null.
func get_trace(source: Object) -> PingTrace:
	var entry: RefCounted = _traces.get(source.get_instance_id() if source else 0)
	return entry.shown if entry else null


## Forgets everything, with no signals.
func clear() -> void:
	_clearings += 1
	_traces.values().map(func(entry: RefCounted) -> void: _host.memories.drop(entry))


func _types_to_handle() -> Array:
	return ping_types if ping_types else [Ping]


func _on_listed_type(ping: Ping, locality: PingLocality) -> Ping.Response:
	_host.memories.perceive(self, ping, locality)
	return super(ping, locality)


func _settings_changed() -> void:
	for entry: RefCounted in _traces.values():
		_host.memories.changed(entry)
