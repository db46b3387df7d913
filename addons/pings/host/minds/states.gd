@tool
extends RefCounted
## The core's columns of all minds' traces. They are fetched when a script first reads one after a
## change, so 200 meters cost one exchange a step, and none while every mind is calm.

const _Anchors := preload("../tables/anchors.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Tables := preload("../tables/tables.gd")
const _Wire := preload("../../bridge/wire.gd")

const _NEVER := -1

var anchors: _Anchors
var clock: _Clock
var wire: _Wire
## Those of TraceStates: by mind, and the strongest first.
var columns := {}
## Whether this is a client, whose core has no traces.
var are_remote := false
## Changes with each [method expire].
var version := 0

var _fetched_at := _NEVER
var _mind_ids := PackedInt64Array()
var _trace_ids := PackedInt64Array()
var _awareness := PackedFloat64Array()


func _init(tables: _Tables) -> void:
	anchors = tables.anchors
	clock = tables.clock
	wire = tables.wire


## Call it when traces may have changed although the clock hasn't.
func expire() -> void:
	_fetched_at = _NEVER
	version += 1


## Or -1.
func row_of(mind: int, trace: int) -> int:
	if _fetched_at != clock.ticks:
		_fetch()
	return _trace_ids.find(trace, _mind_ids.bsearch(mind))


## The ids of a mind's traces, the strongest first.
func traces_of(mind: int) -> PackedInt64Array:
	if _fetched_at != clock.ticks:
		_fetch()
	return _trace_ids.slice(_mind_ids.bsearch(mind), _mind_ids.bsearch(mind, false))


func highest_awareness(mind: int) -> float:
	if _fetched_at != clock.ticks:
		_fetch()
	var row := _mind_ids.bsearch(mind)
	return _awareness[row] if row < _mind_ids.size() and _mind_ids[row] == mind else 0.0


func _fetch() -> void:
	if not _Checks.main_thread("Reading a mind"):
		return
	_fetched_at = clock.ticks
	var reply: Variant = null if are_remote else wire.ask("AskTraces")
	columns = reply if reply else {}
	_mind_ids = columns.get("mind", PackedInt64Array())
	_trace_ids = columns.get("id", PackedInt64Array())
	_awareness = columns.get("awareness", PackedFloat64Array())
