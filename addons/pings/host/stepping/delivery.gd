@tool
extends RefCounted
## Runs one delivery table at a time: calls the handlers, and skips the rows that have become moot.
##
## PingLocality can gain no member, so this script keeps its private state.

const _Constants := preload("../../protocol/constants.gd")
const _Entry := preload("../tables/entry.gd")
const _ForwardLinks := preload("forward_links.gd")
const _Handler := preload("../planning/handler.gd")
const _Handlers := preload("../planning/handlers.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _NativeLibrary := preload("../../bridge/native_library.gd")
const _Outcome := _Constants.Outcome
const _Planning := preload("../planning/planning.gd")
const _Responses := preload("responses.gd")
const _Tables := preload("../tables/tables.gd")
const _Workers := preload("workers.gd")

const _NO_HEAD := -1
const _NO_FLAGS: PackedByteArray = []
const _NO_POINTS: PackedVector3Array = []
const _NO_LINKS: PackedInt32Array = []
# Any further reference to the locality means that a script kept it.
const _OWN_REFERENCES := 1

## Handed to each handler in turn, until a script keeps it.
var locality: PingLocality

var _tables: _Tables
var _live: _LivePings
var _handlers: _Handlers
var _listeners: Array[_Entry]
var _workers: _Workers
var _deliver: Callable
# A second reference, which has the locality reviewed after the call: while it is new, and once a
# responder has given it metadata.
var _locality_in_doubt: PingLocality
var _is_locality_new := true

# The table's columns: three by pulse, and the rest by row. The last three may be empty.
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

var _links: _ForwardLinks
var _responses: _Responses
var _outcomes: Dictionary[int, int]
# The methods with several handlers that have run, each with the ping's id.
var _methods_run: Dictionary[Array, bool] = {}
# Of the running pulse.
var _is_claimed := false
var _closed_head := _NO_HEAD


func _init(tables: _Tables, live: _LivePings, planning: _Planning, workers: _Workers) -> void:
	_tables = tables
	_live = live
	_handlers = planning.handlers
	_listeners = planning.listeners.entries
	_workers = workers
	if tables.anchors.is_native:
		_deliver = _NativeLibrary.method("deliver")
	_links = _ForwardLinks.new(_listeners)
	_renew_locality()


## Shows native/layout.c where a locality's variables lie.
static func teach_layout() -> void:
	PingLocality.new()._show_layout(_NativeLibrary.CLASS)


static func set_forwarder_id(other: PingLocality, forwarder_id: int) -> void:
	other._forwarder_id = forwarder_id


## Returns the responses, or null if there were none. [param outcomes] gets, by row, each response
## and why a row was skipped.
func run(table: Dictionary, outcomes: Dictionary[int, int]) -> _Responses:
	_outcomes = outcomes
	_methods_run.clear()
	_read_columns(table)
	var outer_cause := _live.cause_id
	if not (_deliver and _run_natively()):
		for pulse in _ids.size():
			run_pulse(pulse, _ends[pulse - 1] if pulse else 0)
	_live.cause_id = outer_cause
	# The next table may be long in coming, so nothing of this one is kept.
	var responses := _responses
	_responses = null
	if _link:
		locality._forwarder_id = 0
	return responses


## Runs a pulse from one of its rows on. native/deliver.c calls this too, and gives the position
## that the ping had when the pulse began.
func run_pulse(pulse: int, start: int, centre: Variant = null) -> void:
	var id := _ids[pulse]
	var ping: Ping = _live.table.find(id)
	if ping:
		_live.cause_id = id
		centre = ping.position if centre == null else centre
		start = _run_rows(ping, id, centre, start, _ends[pulse])
		if _last[pulse] or _is_claimed:
			_live.end(id)
	for row in range(start, _ends[pulse]):
		_outcomes[row] = _Outcome.SKIPPED_CANCELLED
	_is_claimed = false
	_closed_head = _NO_HEAD


## Takes over after a call that native/deliver.c has made. Returns whether that may go on.
func answered(pulse: int, row: int, centre: Vector3, ping: Ping, answer: Variant) -> bool:
	if locality.get_reference_count() > _OWN_REFERENCES:
		_review_locality()
	if answer or answer is bool:
		_respond(ping, _ids[pulse], row, _handlers.entries[_handler[row]], answer)
	if _live.table.find(_ids[pulse]) and not _is_claimed and _closed_head == _NO_HEAD:
		return true
	run_pulse(pulse, row + 1, centre)
	return false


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
	_is_global = rows.get("is_global", _NO_FLAGS)
	_origin = rows.get("origin", _NO_POINTS)
	_link = rows.get("link", _NO_LINKS) if table.has("links") else _NO_LINKS
	if _link:
		_links.read(table.links)


func _run_natively() -> bool:
	return _deliver.call(
		self,
		_live,
		_handlers,
		_ids,
		_ends,
		_last,
		_handler,
		_distance_squared,
		_attenuation,
		_origin,
		_link,
		_links
	)


# Returns the first row that it didn't get to, because the ping was cancelled; or the end.
func _run_rows(ping: Ping, id: int, centre: Vector3, start: int, end: int) -> int:
	var handlers := _handlers.entries
	var table := _live.table
	var held := table.held
	var may_skip := _link or _is_claimed or _closed_head != _NO_HEAD
	for row in range(start, end):
		var handler: _Handler = handlers[_handler[row]]
		if not handler.is_active:
			_outcomes[row] = _Outcome.SKIPPED_DISABLED
			continue
		if may_skip and not _reaches(row):
			continue
		locality.distance_squared = _distance_squared[row]
		locality.attenuation = _attenuation[row]
		locality.origin = centre if _origin.is_empty() else _origin[row]
		var answers := _call(handler, ping, id)
		if locality.get_reference_count() > _OWN_REFERENCES:
			_review_locality()
		if answers and (answers[0] or answers[0] is bool):
			_respond(ping, id, row, handler, answers[0])
			may_skip = may_skip or _is_claimed or _closed_head != _NO_HEAD
		if table.held != held and not table.find(id):
			return row + 1
	return end


func _reaches(row: int) -> bool:
	var link := _link[row] if _link else _Constants.NO_LINK
	var is_forwarded := link != _Constants.NO_LINK
	if _head[row] == _closed_head:
		_outcomes[row] = _Outcome.SKIPPED_CONSUMED
	elif _is_claimed and (_is_global.is_empty() or not _is_global[row]):
		_outcomes[row] = _Outcome.SKIPPED_CLAIMED
	elif is_forwarded and not _links.cross(link):
		_outcomes[row] = _Outcome.SKIPPED_CUT_OFF
	else:
		locality._forwarder_id = _links.forwarder_id(link) if is_forwarded else 0
		return true
	return false


# The answer comes in an array, which is empty if the call failed. `map` is the one way to call that
# logs a wrong signature, and lets neither that nor an await abort the caller.
func _call(handler: _Handler, ping: Ping, id: int) -> Array:
	if handler.method:
		if _methods_run.has([id, handler.method]):
			return []
		_methods_run[[id, handler.method]] = true
	if not handler.is_plain:
		if not handler.is_callable():
			handler.remove()
			return []
		if handler.is_threaded:
			_workers.start(handler, ping, locality)
			return [Ping.Response.ACKNOWLEDGE]
	return [ping].map(handler.callable.bind(locality))


func _respond(ping: Ping, id: int, row: int, handler: _Handler, answer: Variant) -> void:
	var response := _Responses.interpret(answer, handler)
	if response == Ping.Response.NONE:
		return
	if not _responses:
		_responses = _Responses.new()
	_responses.add(ping, id, handler, _listeners[_head[row]].id, response, _tables.clock.seconds())
	_outcomes[row] = response
	if response == Ping.Response.CONSUME:
		_closed_head = _head[row]
	_is_claimed = _is_claimed or response == Ping.Response.CLAIM


func _renew_locality() -> void:
	locality = PingLocality.new()
	_locality_in_doubt = locality
	_is_locality_new = true


# Connecting costs as much as making a locality, so only one that will be reused is watched.
func _review_locality() -> void:
	_locality_in_doubt = null
	var is_kept := locality.get_reference_count() > _OWN_REFERENCES
	if is_kept or not _is_locality_new or locality.get_meta_list():
		_renew_locality()
	else:
		_is_locality_new = false
		locality.property_list_changed.connect(_on_locality_marked)


func _on_locality_marked() -> void:
	if Thread.is_main_thread():
		_locality_in_doubt = locality
