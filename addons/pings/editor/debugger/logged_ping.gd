@tool
extends RefCounted
## A ping in the log. Its first members are filled from the columns of PingRows, by name.

const _Constants := preload("../../protocol/constants.gd")
const _LogEvent := preload("log_event.gd")

var id: int
var time: float
var type: String
var category: String
var source: String
var payload: Dictionary
var cause: int
var placed: bool
var is_2d: bool

var end_time := INF
var ending := 0
## Its emit, and then each pulse.
var events: Array[_LogEvent] = []


func title() -> String:
	return "%s #%d" % [type, id >> _Constants.INDEX_BITS]


## The index of its last event up to a time, or -1.
func index_at(until: float) -> int:
	return events.rfind_custom(func(event: _LogEvent) -> bool: return event.time <= until)
