@tool
extends RefCounted
## One run of one delivery table: calls the handlers, and skips the rows that have become moot.

const _Checks := preload("checks.gd")
const _Entry := preload("entry.gd")
const _Handler := preload("handler.gd")
const _Host := preload("host.gd")
const _Listener := preload("listener.gd")
const _LivePings := preload("live_pings.gd")
const _ResponseLog := preload("response_log.gd")

const _NO_LINK := -1
const _NO_HEAD := -1
# The member and the array of arguments. Any further reference means that a script kept it.
const _OWN_REFERENCES := 2

## Whether any responder consumed or claimed.
var was_consumed := false

var _host: _Host
var _live: _LivePings
var _handlers: Array[_Entry]
var _locality := PingLocality.new()
var _arguments := [null, _locality]

var _handler: PackedInt32Array
var _head: PackedInt32Array
var _distance_squared: PackedFloat64Array
var _attenuation: PackedFloat64Array
var _is_global: PackedByteArray
var _link: PackedInt32Array
var _forwarder: PackedInt32Array
var _link_before: PackedInt32Array
var _crossed: Dictionary[int, bool] = {_NO_LINK: true}

var _is_claimed := false
var _closed_head := _NO_HEAD
var _responses: Dictionary


func _init(host: _Host) -> void:
	_host = host
	_live = host.live
	_handlers = host.handlers.entries


func run(table: Dictionary) -> void:
	if table.has("followed"):
		var ids: PackedInt64Array = table.followed.id
		var positions: PackedVector3Array = table.followed.position
		for index in ids.size():
			_live.follow(ids[index], positions[index])
	for id: int in table.get("ended", []):
		if _live.by_id.has(id):
			_live.end(_live.by_id[id])
	if table.has("runs"):
		_read_columns(table)
		var outer_cause := [_live.cause_id, _live.cause_echo]
		_run_pulses(table.runs.id, table.runs.end, table.runs.last)
		_live.cause_id = outer_cause[0]
		_live.cause_echo = outer_cause[1]
		if not _responses.is_empty():
			_host.wire.queue("Respond", _responses)


func _read_columns(table: Dictionary) -> void:
	var rows: Dictionary = table.rows
	_handler = rows.handler
	_head = rows.head
	_distance_squared = rows.distance_squared
	_attenuation = rows.attenuation
	if rows.has("is_global"):
		_is_global = rows.is_global
	if table.has("links") and rows.has("link"):
		_link = rows.link
		_forwarder = table.links.forwarder
		_link_before = table.links.before


func _run_pulses(ids: PackedInt64Array, ends: PackedInt32Array, last: PackedByteArray) -> void:
	var start := 0
	for index in ids.size():
		var id := ids[index]
		var ping: Ping = _live.by_id.get(id)
		if ping:
			_live.cause_id = id
			_live.cause_echo = ping._echo
			_is_claimed = false
			_run_rows(ping, id, start, ends[index])
			if (last[index] or _is_claimed) and ping._id == id:
				_live.end(ping)
		start = ends[index]


func _run_rows(ping: Ping, id: int, start: int, end: int) -> void:
	_closed_head = _NO_HEAD
	_arguments[0] = ping
	var may_skip := not _link.is_empty()
	for row in range(start, end):
		var handler: _Handler = _handlers[_handler[row]]
		if not handler.is_active or may_skip and not _reaches(row):
			continue
		_locality.distance_squared = _distance_squared[row]
		_locality.attenuation = _attenuation[row]
		# Called here and with callv, since any other way lets an await or a bad signature in the
		# handler abort this loop.
		var answer: Variant = (
			handler.callable.callv(_arguments) if handler.is_plain else _call_with_care(handler)[0]
		)
		if _locality.get_reference_count() > _OWN_REFERENCES:
			_locality = PingLocality.new()
			_arguments[1] = _locality
		if answer or answer is bool:
			_respond(ping, id, row, handler, answer)
			may_skip = may_skip or _is_claimed or _closed_head != _NO_HEAD
		if ping._id != id:
			return


# The answer comes in an array, because returning a suspended call would abort the caller.
func _call_with_care(handler: _Handler) -> Array:
	if not handler.is_callable():
		handler.remove()
		return [null]
	if handler.is_threaded:
		_host.workers.start(handler, _arguments[0], _locality)
		return [Ping.Response.ACKNOWLEDGE]
	return [handler.callable.callv(_arguments)]


func _reaches(row: int) -> bool:
	if _head[row] == _closed_head or _is_claimed and (_is_global.is_empty() or not _is_global[row]):
		return false
	var link := _NO_LINK if _link.is_empty() else _link[row]
	_locality._forwarder_id = 0 if link == _NO_LINK else _forwarder_of(link).node_id
	return _cross(link)


# Whether each listener on the way to a link still listened when the pulse got there.
func _cross(link: int) -> bool:
	var uncrossed: Array[int] = []
	while not _crossed.has(link):
		uncrossed.append(link)
		link = _link_before[link]
	var is_passable := _crossed[link]
	while not uncrossed.is_empty():
		link = uncrossed.pop_back()
		is_passable = is_passable and _forwarder_of(link).is_listening
		_crossed[link] = is_passable
	return is_passable


func _forwarder_of(link: int) -> _Listener:
	return _host.listeners.entries[_forwarder[link]]


func _respond(ping: Ping, id: int, row: int, handler: _Handler, answer: Variant) -> void:
	var response := _interpret(answer, handler)
	if response == Ping.Response.NONE:
		return
	if ping._id == id or ping._id == 0:  # Otherwise it has been emitted afresh.
		if not ping._log:
			ping._log = _ResponseLog.new()
		ping._log.note(handler.responder.who, response, _host.clock.seconds(), get_instance_id())
	if _responses.is_empty():
		for column: String in ["ping", "responder", "head", "response"]:
			_responses[column] = PackedInt64Array()
	_responses.ping.append(id)
	_responses.responder.append(handler.responder.id)
	_responses.head.append(_host.listeners.entries[_head[row]].id)
	_responses.response.append(response)
	if response == Ping.Response.CONSUME:
		_closed_head = _head[row]
	_is_claimed = _is_claimed or response == Ping.Response.CLAIM
	was_consumed = was_consumed or _is_claimed or response == Ping.Response.CONSUME


func _interpret(answer: Variant, handler: _Handler) -> Ping.Response:
	if answer is int and answer >= 0 and answer <= Ping.Response.CLAIM:
		return answer
	if answer is int or answer is bool:
		_Checks.fail(
			(
				"responder %s returned the %s %s; return a Ping.Response, or nothing."
				% [handler.responder.describe(), type_string(typeof(answer)), answer]
			)
		)
	elif answer is Object and answer.get_class() == "GDScriptFunctionState":
		return Ping.Response.ACKNOWLEDGE
	return Ping.Response.NONE
