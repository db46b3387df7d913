@tool
extends RefCounted
## Runs one delivery table at a time: calls the handlers, and skips the rows that have become moot.

enum _Skip { DISABLED = 5, CONSUMED, CLAIMED, CANCELLED, CUT_OFF }

const _Checks := preload("../../protocol/checks.gd")
const _Entry := preload("../tables/entry.gd")
const _Handler := preload("../planning/handler.gd")
const _Listener := preload("../planning/listener.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _NativeLibrary := preload("../../bridge/native_library.gd")
const _ResponseLog := preload("../timing/response_log.gd")
const _Workers := preload("workers.gd")

const _NO_LINK := -1
const _NO_HEAD := -1
# Any further reference to the locality means that a script kept it.
const _OWN_REFERENCES := 1

static var _tables_run := 0

var _host: RefCounted
var _workers: _Workers
var _live: _LivePings
var _handlers: Array[_Entry]
var _locality: PingLocality
# A second reference, which has the locality reviewed after the call: while it is new, and once a
# responder has given it metadata.
var _locality_in_doubt: PingLocality
var _is_locality_new := true

var _ids: PackedInt64Array
var _ends: PackedInt32Array
var _last: PackedByteArray
var _handler: PackedInt32Array
var _head: PackedInt32Array
var _distance_squared: PackedFloat64Array
var _attenuation: PackedFloat64Array
var _is_global: PackedByteArray
var _origin: PackedVector3Array
var _link: PackedInt32Array
var _forwarder: PackedInt32Array
var _link_before: PackedInt32Array
var _crossed: Dictionary[int, bool] = {_NO_LINK: true}

var _table_serial := 0
var _was_consumed := false
var _is_claimed := false
var _closed_head := _NO_HEAD
var _responses: Dictionary
var _outcomes: Dictionary[int, int]
# The methods with several handlers that have run, each with the ping's id.
var _methods_run: Dictionary[Array, bool] = {}


func _init(host: RefCounted, workers: _Workers) -> void:
	_workers = workers
	_host = host
	_live = host.live
	_handlers = host.handlers.entries
	_renew_locality()


## Another, for a table that runs inside this one's.
func inner() -> RefCounted:
	return new(_host, _workers)


## Returns whether any responder consumed or claimed. [param outcomes] gets, by row, each response
## and why a row was skipped.
func run(table: Dictionary, outcomes: Dictionary[int, int]) -> bool:
	_tables_run += 1
	_table_serial = _tables_run
	_was_consumed = false
	_methods_run.clear()
	_outcomes = outcomes
	if table.has("followed"):
		var ids: PackedInt64Array = table.followed.id
		var positions: PackedVector3Array = table.followed.position
		for index in ids.size():
			_live.follow(ids[index], positions[index])
	if table.has("activations") or table.has("votes"):
		_host.updates.apply(table.get("activations", {}), table.get("votes", {}))
	for id: int in table.get("ended", []):
		if _live.by_id.has(id):
			_live.end(_live.by_id[id])
	if table.has("runs"):
		_read_columns(table)
		var outer_cause := [_live.cause_id, _live.cause_marks]
		_run_pulses()
		_live.cause_id = outer_cause[0]
		_live.cause_marks = outer_cause[1]
		_report(table.get("number", 0))
	return _was_consumed


func _read_columns(table: Dictionary) -> void:
	var runs: Dictionary = table.runs
	_ids = runs.id
	_ends = runs.end
	_last = runs.last
	var rows: Dictionary = table.rows
	_handler = rows.handler
	_head = rows.head
	_distance_squared = rows.distance_squared
	_attenuation = rows.attenuation
	_is_global = rows.get("is_global", PackedByteArray())
	_origin = rows.get("origin", PackedVector3Array())
	_link = PackedInt32Array()
	if table.has("links") and rows.has("link"):
		_link = rows.link
		_crossed = {_NO_LINK: true}
		_forwarder = table.links.forwarder
		_link_before = table.links.before


func _run_pulses() -> void:
	if _host.has_native_loops:
		var ran: int = ClassDB.class_call_static(
			_NativeLibrary.CLASS,
			&"deliver",
			self,
			_live,
			_host.handlers,
			_ids,
			_ends,
			_last,
			_handler,
			_distance_squared,
			_attenuation,
			_origin,
			_link
		)
		if ran:
			return
	for pulse in _ids.size():
		_run_pulse(pulse, _ends[pulse - 1] if pulse else 0)


# Runs a pulse from one of its rows on. native/deliver.c calls this too, and gives the position that
# the ping had when the pulse began.
func _run_pulse(pulse: int, start: int, centre: Variant = null) -> void:
	var id := _ids[pulse]
	var ping: Ping = _live.by_id.get(id)
	if ping:
		_live.cause_id = id
		_live.cause_marks = ping._marks
		start = _run_rows(
			ping, id, ping.position if centre == null else centre, start, _ends[pulse]
		)
		if (_last[pulse] or _is_claimed) and ping._id == id:
			_live.end(ping)
	for row in range(start, _ends[pulse]):
		_outcomes[row] = _Skip.CANCELLED
	_is_claimed = false
	_closed_head = _NO_HEAD
	_locality._forwarder_id = 0


# Takes over after a call that native/deliver.c has made. Returns whether that may go on.
func _answered(pulse: int, row: int, centre: Vector3, ping: Ping, answer: Variant) -> bool:
	if _locality.get_reference_count() > _OWN_REFERENCES:
		_review_locality()
	if answer or answer is bool:
		_respond(ping, _ids[pulse], row, _handlers[_handler[row]], answer)
	if ping._id == _ids[pulse] and not _is_claimed and _closed_head == _NO_HEAD:
		return true
	_run_pulse(pulse, row + 1, centre)
	return false


# Returns the first row that it didn't get to, because the ping was cancelled; or the end.
func _run_rows(ping: Ping, id: int, centre: Vector3, start: int, end: int) -> int:
	var may_skip := not _link.is_empty() or _is_claimed or _closed_head != _NO_HEAD
	for row in range(start, end):
		var handler: _Handler = _handlers[_handler[row]]
		if not handler.is_active:
			_outcomes[row] = _Skip.DISABLED
			continue
		if may_skip and not _reaches(row):
			continue
		_locality.distance_squared = _distance_squared[row]
		_locality.attenuation = _attenuation[row]
		_locality.origin = centre if _origin.is_empty() else _origin[row]
		var answers := _call(handler, ping)
		if _locality.get_reference_count() > _OWN_REFERENCES:
			_review_locality()
		if answers and (answers[0] or answers[0] is bool):
			_respond(ping, id, row, handler, answers[0])
			may_skip = may_skip or _is_claimed or _closed_head != _NO_HEAD
		if ping._id != id:
			return row + 1
	return end


# The answer comes in an array, which is empty if the call failed. `map` is the one way to call that
# logs a wrong signature, and lets neither that nor an await abort the caller.
func _call(handler: _Handler, ping: Ping) -> Array:
	if handler.method:
		if _methods_run.has([ping._id, handler.method]):
			return []
		_methods_run[[ping._id, handler.method]] = true
	if not handler.is_plain:
		if not handler.is_callable():
			handler.remove()
			return []
		if handler.is_threaded:
			_workers.start(handler, ping, _locality)
			return [Ping.Response.ACKNOWLEDGE]
	return [ping].map(handler.callable.bind(_locality))


func _renew_locality() -> void:
	_locality = PingLocality.new()
	_locality_in_doubt = _locality
	_is_locality_new = true


# Connecting costs as much as making a locality, so only one that will be reused is watched.
func _review_locality() -> void:
	_locality_in_doubt = null
	var is_kept := _locality.get_reference_count() > _OWN_REFERENCES
	if is_kept or not _is_locality_new or _locality.get_meta_list():
		_renew_locality()
	else:
		_is_locality_new = false
		_locality.property_list_changed.connect(_on_locality_marked)


func _on_locality_marked() -> void:
	if Thread.is_main_thread():
		_locality_in_doubt = _locality


func _reaches(row: int) -> bool:
	var link := _NO_LINK if _link.is_empty() else _link[row]
	if _head[row] == _closed_head:
		_outcomes[row] = _Skip.CONSUMED
	elif _is_claimed and (_is_global.is_empty() or not _is_global[row]):
		_outcomes[row] = _Skip.CLAIMED
	elif not _cross(link):
		_outcomes[row] = _Skip.CUT_OFF
	else:
		_locality._forwarder_id = 0 if link == _NO_LINK else _forwarder_of(link).node_id
		return true
	return false


func _report(table_number: int) -> void:
	if not _responses.is_empty():
		_host.wire.queue("Respond", _responses)
		_responses = {}
	if table_number and not _outcomes.is_empty():
		var numbers := PackedInt64Array()
		numbers.resize(_outcomes.size())
		numbers.fill(table_number)
		var rows := PackedInt32Array(_outcomes.keys())
		var outcomes := PackedInt32Array(_outcomes.values())
		_host.wire.queue("Report", {table = numbers, row = rows, outcome = outcomes})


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
	_outcomes[row] = response
	if absi(ping._id) == id:  # Otherwise it has been emitted afresh.
		if not ping._log:
			ping._log = _ResponseLog.new()
		ping._log.note(handler.responder.who, response, _host.clock.seconds(), _table_serial)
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
	_was_consumed = _was_consumed or _is_claimed or response == Ping.Response.CONSUME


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
