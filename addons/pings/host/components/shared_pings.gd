@tool
extends RefCounted
## The live pings that Python has copies of, and the news of them that goes with the next call.
##
## The other end is pings_py/bridge/components/remote_pings.py.

## A ping has ended that the Python of these nodes waits for.
signal watched_one_ended(nodes: Array)

const _Clock := preload("../../protocol/clock.gd")
const _Emitting := preload("../timing/emitting.gd")
const _Fields := preload("../../protocol/fields.gd")
const _LastingPings := preload("lasting_pings.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _PythonNode := preload("python_node.gd")
const _PythonTypes := preload("python_types.gd")
const _SharedPing := preload("shared_ping.gd")

var _types: _PythonTypes
var _clock: _Clock
var _live: _LivePings
var _emitting: _Emitting
var _lasting := _LastingPings.new()
var _by_key: Dictionary[int, _SharedPing] = {}
var _by_ping: Dictionary[Ping, _SharedPing] = {}
# Those that may have news. Looking at all of them for each delivery would be quadratic.
var _to_check: Dictionary[int, _SharedPing] = {}
var _ended := PackedInt64Array()
var _objects := []
var _own_names: Dictionary[Script, PackedStringArray] = {}
# The built-in fields that can't change while a ping is live, as Python takes them for granted.
var _blank := _Fields.PING.merged({peer_id = 0})


func _init(types: _PythonTypes, emitting: _Emitting, clock: _Clock) -> void:
	_clock = clock
	_types = types
	_live = emitting.live
	_emitting = emitting
	_live.emitted.connect(_lasting.inherit)
	_blank.erase("radius")


func has_ended_ones() -> bool:
	return not _ended.is_empty()


## Has the next call bring Python's copy of the ping up to date, and returns its key.
func hand_over(ping: Ping) -> int:
	var shared: _SharedPing = _by_ping.get(ping)
	if not shared:
		shared = _hold(ping, absi(_LivePings.id_of(ping)), {})
		shared.news.lineage = _types.lineage_of(ping.get_script())
		shared.news.placed = _LivePings.is_placed(ping)
	_to_check[shared.key] = shared
	return shared.key


## Emits what the Python object of a node has. That is null if the node has been freed since.
func emit(
	from: _PythonNode, key: int, type: String, fields: Dictionary, placed: bool, at_source: bool
) -> void:
	var ping: Ping = _types.of_key(type).new() if _types.of_key(type) else null
	var body := from.body() if from else null
	if ping:
		for field: String in fields:
			_PingFields.assign(ping, field, fields[field])
		if at_source and from:
			ping.position = from.position()
		var where := _LivePings.Where.AT_POINT_3D
		if body is CanvasItem or not placed:
			where = _LivePings.Where.AT_POINT_2D if placed else _LivePings.Where.NOWHERE
		ping = _emitting.emit(ping, body, where, ping.position if placed else null)
	if not (ping and ping.is_live):
		_ended.append(key)
		return
	var shared := _hold(ping, key, fields)
	shared.assume_known(fields)
	shared.assume_emit_known(_clock.ticks)
	_to_check[key] = shared
	if from and (ping.duration == INF or from.is_being_made):
		_lasting.add(ping, from.key)


func change(key: int, field: String, value: Variant) -> void:
	if _by_key.has(key):
		_PingFields.assign(_by_key[key].ping, field, value)
		_by_key[key].assume_known({field: value})


func watch(key: int, node: int) -> void:
	if _by_key.has(key):
		_by_key[key].watchers[node] = true


## Python has fired its own [code]ended[/code] by now.
func cancel(key: int) -> void:
	if _by_key.has(key):
		_by_key[key].watchers.clear()
		_by_key[key].ping.cancel()


func end_in_silence(ping: Ping) -> void:
	var shared: _SharedPing = _by_ping.get(ping)
	if shared:
		ping.ended.disconnect(_let_go)
		shared.watchers.clear()
		shared.news.ends_in_silence = true
		_let_go(shared.key)
	_lasting.remove(ping)


func recheck_all() -> void:
	_to_check.merge(_by_key)


func add_news_to(call_fields: Dictionary) -> void:
	var all_news := []
	for shared: _SharedPing in _to_check.values():
		if _by_key.has(shared.key):
			shared.look(_objects)
		var news := shared.take_news()
		if not news.is_empty():
			all_news.append(news)
	_to_check.clear()
	if not all_news.is_empty():
		call_fields.news = all_news
	if not _objects.is_empty():
		call_fields.objects = call_fields.get("objects", []) + _objects
		_objects = []
	if not _ended.is_empty():
		call_fields.ended = _ended
		_ended = PackedInt64Array()


## A restarted child has none of them, and the lasting pings of these nodes end with it.
func start_afresh(nodes: Dictionary) -> void:
	_clear()
	_live.cancel_all(_lasting.of_nodes(nodes))


func close() -> void:
	_clear()
	_lasting.clear()


func _clear() -> void:
	for ping in _by_ping:
		ping.ended.disconnect(_let_go)
		_LivePings.log_of(ping).noted.disconnect(_on_noted)
	_by_key.clear()
	_by_ping.clear()
	_to_check.clear()
	_ended.clear()


func _hold(ping: Ping, key: int, known: Dictionary) -> _SharedPing:
	var type: Script = ping.get_script()
	if not _own_names.has(type):
		_own_names[type] = _PingFields.own_names(type)
	var shared := _SharedPing.new(key, ping, _own_names[type])
	if _LivePings.has_options(ping) or ping.peer_id:
		shared.tell_settings(_blank, known)
	_by_key[key] = shared
	_by_ping[ping] = shared
	_LivePings.log_of(ping).noted.connect(_on_noted.bind(key))
	ping.ended.connect(_let_go.bind(key), CONNECT_ONE_SHOT)
	return shared


# A responder that cancels a ping answers it afterwards.
func _on_noted(entry: PingAcknowledgement, key: int) -> void:
	var shared: _SharedPing = _by_key.get(key, _to_check.get(key))
	if shared:
		shared.note(entry)
		_to_check[key] = shared


func _let_go(key: int) -> void:
	var shared := _by_key[key]
	_by_key.erase(key)
	if _by_ping.get(shared.ping) == shared:
		_by_ping.erase(shared.ping)
	if not shared.ping.is_live:  # Or else an earlier callback has emitted it afresh.
		shared.look(_objects)
	_to_check[key] = shared
	_ended.append(key)
	if not shared.watchers.is_empty():
		watched_one_ended.emit(shared.watchers.keys())
