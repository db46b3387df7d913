@tool
extends RefCounted
## What one mind holds of one source. The game sees it through a [PingMindTrace], which keeps this
## as its metadata `_state`, as a memory's trace keeps host/senses/trace.gd.

const _Checks := preload("../../protocol/checks.gd")
const _Clock := preload("../../protocol/clock.gd")
const _States := preload("states.gd")

var id: int
## Its mind.gd, which preloads this script. Null once it is forgotten.
var mind: RefCounted
## Null once it is forgotten, so that the two don't hold each other.
var shown := PingMindTrace.new()
## The instance id of its source, also once that is freed.
var source_id := 0
var stage := &""
var rank := 0
var is_noticed := false
var position: Vector3:
	get:
		return read(&"position")
	set(value):
		if _Checks.point("position", value):
			_revise({position = value})
var strength: float:
	get:
		return read(&"strength")
	set(value):
		if _Checks.finite_amount("strength", value):
			_revise({strength = value})

var _states: _States
# The newest columns of TraceStates that it is known to be in, its row there, and when those were
# true. They are all there is once it is forgotten, and on a client.
var _columns: Dictionary
var _row: int
var _version: int
var _ticks: int
var _forgotten_at := 0


func _init(own_id: int, own_mind: RefCounted, states: _States) -> void:
	id = own_id
	mind = own_mind
	_states = states
	shown.set_meta(&"_state", self)


## One of the columns of TraceStates, as it is now.
func read(column: StringName) -> Variant:
	if mind and (_version != _states.version or _ticks != _states.clock.ticks):
		catch_up()
	return _columns[column][_row]


## Takes a row that is true now.
func remember(columns: Dictionary, row: int) -> void:
	_columns = columns
	_row = row
	_version = _states.version
	_ticks = _states.clock.ticks


func catch_up() -> void:
	var row := _states.row_of(mind.id, id)
	if row >= 0:
		remember(_states.columns, row)


func awareness() -> float:
	return read(&"awareness")


func age() -> float:
	var now := _states.clock.ticks if mind else _forgotten_at
	return maxf(now - read(&"sensed_at"), 0.0) / _Clock.TICKS_PER_SECOND


func teller() -> Object:
	return _states.anchors.object_of(read(&"told_by"))


func raised_by() -> Dictionary:
	var can_ask: bool = mind and not _states.are_remote and _Checks.main_thread("raised_by")
	var amounts: Variant = _states.wire.ask("AskRaisedBy", {trace = id}) if can_ask else null
	return amounts if amounts else {}


func revise_awareness(value: float) -> void:
	value = clampf(value, 0.0, 1.0)
	if _Checks.share("awareness", value):
		_revise({awareness = value})


func revise_noticed(value: bool) -> void:
	is_noticed = value
	_revise({is_noticed = value})


func forget() -> void:
	_forgotten_at = _states.clock.ticks
	mind = null
	shown = null


func _revise(fields: Dictionary) -> void:
	if mind:
		mind.revise("Assigning to a trace", fields.merged({trace = id}))
