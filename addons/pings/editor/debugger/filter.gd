@tool
extends RefCounted
## The events of a ping log that pass the tab's filters, in the order of their times.

const _LogEvent := preload("log_event.gd")
const _LoggedPing := preload("logged_ping.gd")
const _PingLog := preload("ping_log.gd")

const _MOST_LOOKED_AT := 5000

var events: Array[_LogEvent] = []
var times := PackedFloat64Array()
## By category and then by type: the times of the events.
var lanes: Dictionary[String, Dictionary] = {}
## The types and categories of all events, whether they pass or not.
var types: Dictionary[String, bool] = {}
var categories: Dictionary[String, bool] = {}

var _ping_log: _PingLog
var _search := ""
var _category := ""
var _type := ""
var _version := 1
# The oldest last.
var _unfiltered: Array[_LogEvent] = []


func _init(ping_log: _PingLog) -> void:
	_ping_log = ping_log
	ping_log.logged.connect(_offer)
	ping_log.trimmed.connect(_trim)


## An empty text lets everything pass.
func set_terms(search: String, category: String, type: String) -> void:
	_search = search
	_category = category
	_type = type
	events = []
	times.clear()
	lanes.clear()
	_version += 1
	_unfiltered = _ping_log.events.duplicate()
	_unfiltered.reverse()


func is_behind() -> bool:
	return not _unfiltered.is_empty()


## Goes on with the last [method set_terms], which is too much work for one frame in a long run.
func catch_up() -> void:
	for _event in mini(_unfiltered.size(), _MOST_LOOKED_AT):
		var event: _LogEvent = _unfiltered.pop_back()
		if _ping_log.pings.has(event.ping):
			_offer(event)


## For the latest pings up to a time, newest first: the last event of each.
func latest(time: float, since: float, most: int) -> Array[_LogEvent]:
	var found: Dictionary[int, _LogEvent] = {}
	var end := times.bsearch(time, false)
	for index in range(end - 1, maxi(times.bsearch(since), end - _MOST_LOOKED_AT) - 1, -1):
		found.get_or_add(events[index].ping, events[index])
		if found.size() == most:
			break
	return found.values()


func _offer(event: _LogEvent) -> void:
	if event.passed == _version:
		return
	var ping := _ping_log.pings[event.ping]
	types[ping.type] = true
	categories[ping.category] = true
	if _category and ping.category != _category or _type and ping.type != _type:
		return
	if _search and not _mentions(ping, event):
		return
	event.passed = _version
	# An event that passes by its deliveries may come after later ones.
	var index := times.bsearch(event.time, false)
	events.insert(index, event)
	times.insert(index, event.time)
	var lane: Dictionary = lanes.get_or_add(ping.category, {})
	var own: PackedFloat64Array = lane.get_or_add(ping.type, PackedFloat64Array())
	own.insert(own.bsearch(event.time, false), event.time)


func _mentions(ping: _LoggedPing, event: _LogEvent) -> bool:
	var words := [ping.title(), ping.source, ping.category] + ping.payload.values()
	for span in event.spans:
		words.append_array(span[0].listener_name.slice(span[1], span[2]))
		words.append_array(span[0].responder.slice(span[1], span[2]))
	return "\n".join(words).containsn(_search)


func _trim() -> void:
	var start := _ping_log.events[0].time if _ping_log.events else INF
	while _unfiltered and _unfiltered[-1].time <= start:
		_unfiltered.pop_back()
	# Of the events at the very start, some are gone.
	var gone := times.bsearch(start, false)
	events = events.slice(gone)
	times = times.slice(gone)
	for lane: Dictionary in lanes.values():
		for type: String in lane:
			lane[type] = lane[type].slice(lane[type].bsearch(start, false))
