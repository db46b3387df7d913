@tool
extends RefCounted
## The live pings that Python has copies of, and the news of them that goes with the next call.
##
## The other end is pings_py/bridge/components/remote_pings.py.

## A ping has ended that the Python of these nodes waits for.
signal watched_one_ended(nodes: Array)

const _PingFields := preload("../tables/ping_fields.gd")
const _PythonTypes := preload("python_types.gd")
const _ResponseLog := preload("../timing/response_log.gd")
const _SharedPing := preload("shared_ping.gd")

var _types: _PythonTypes
var _by_key: Dictionary[int, _SharedPing] = {}
var _by_ping: Dictionary[Ping, _SharedPing] = {}
# Those that may have news. Looking at all of them for each delivery would be quadratic.
var _stirred: Dictionary[int, _SharedPing] = {}
var _ended := PackedInt64Array()
var _objects := []
var _own_names: Dictionary[Script, PackedStringArray] = {}
# The built-in fields that can't change while a ping is live, as Python takes them for granted.
var _blank := {}


func _init(types: _PythonTypes) -> void:
	_types = types
	var plain := Ping.new()
	for field: String in _PingFields.BUILT_IN + [&"peer_id"]:
		_blank[field] = plain.get(field)
	_blank.erase("radius")


func has_ended_ones() -> bool:
	return not _ended.is_empty()


## Has the next call bring Python's copy of the ping up to date, and returns its key.
func hand_over(ping: Ping) -> int:
	var shared: _SharedPing = _by_ping.get(ping)
	if not shared:
		shared = _hold(ping, absi(ping._id), {})
		shared.news.lineage = _types.lineage_of(ping.get_script())
		shared.news.placed = ping._is_placed()
	_stirred[shared.key] = shared
	return shared.key


## Takes a ping that Python has emitted with these fields; or null, if it was refused.
func adopt(key: int, ping: Ping, fields: Dictionary) -> void:
	if ping and ping.is_live:
		var shared := _hold(ping, key, fields)
		shared.assume_known(fields)
		shared.assume_emit_known()
		_stirred[key] = shared
	else:
		_ended.append(key)


func change(key: int, fields: Dictionary) -> void:
	var shared: _SharedPing = _by_key.get(key)
	if shared:
		for field: String in fields:
			_PingFields.assign(shared.ping, field, fields[field])
		shared.assume_known(fields)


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


func stir_all() -> void:
	_stirred.merge(_by_key)


func add_news_to(call_fields: Dictionary) -> void:
	var all_news := []
	for shared: _SharedPing in _stirred.values():
		if _by_key.has(shared.key):
			shared.look(_objects)
		var news := shared.take_news()
		if not news.is_empty():
			all_news.append(news)
	_stirred.clear()
	if not all_news.is_empty():
		call_fields.news = all_news
	if not _objects.is_empty():
		call_fields.objects = call_fields.get("objects", []) + _objects
		_objects = []
	if not _ended.is_empty():
		call_fields.ended = _ended
		_ended = PackedInt64Array()


## Python has none of them any more.
func clear() -> void:
	for ping in _by_ping:
		ping.ended.disconnect(_let_go)
		ping._log.noted.disconnect(_on_noted)
	_by_key.clear()
	_by_ping.clear()
	_stirred.clear()
	_ended.clear()


func _hold(ping: Ping, key: int, known: Dictionary) -> _SharedPing:
	var type: Script = ping.get_script()
	if not _own_names.has(type):
		_own_names[type] = _PingFields.own_names(type)
	if not ping._log:
		ping._log = _ResponseLog.new()
	var shared := _SharedPing.new(key, ping, _own_names[type])
	if ping._marks & Ping._Mark.HAS_OPTIONS or ping.peer_id:
		shared.tell_settings(_blank, known)
	_by_key[key] = shared
	_by_ping[ping] = shared
	ping._log.noted.connect(_on_noted.bind(key))
	ping.ended.connect(_let_go.bind(key), CONNECT_ONE_SHOT)
	return shared


# A responder that cancels a ping answers it afterwards.
func _on_noted(entry: PingAcknowledgement, key: int) -> void:
	var shared: _SharedPing = _by_key.get(key, _stirred.get(key))
	if shared:
		shared.note(entry)
		_stirred[key] = shared


func _let_go(key: int) -> void:
	var shared := _by_key[key]
	_by_key.erase(key)
	if _by_ping.get(shared.ping) == shared:
		_by_ping.erase(shared.ping)
	if not shared.ping.is_live:  # Or else an earlier callback has emitted it afresh.
		shared.look(_objects)
	_stirred[key] = shared
	_ended.append(key)
	if not shared.watchers.is_empty():
		watched_one_ended.emit(shared.watchers.keys())
