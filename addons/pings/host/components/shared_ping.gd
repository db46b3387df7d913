@tool
extends RefCounted
## One emission that Python has a copy of, with what Python has been told of it.

const _LivePings := preload("../timing/live_pings.gd")
const _Objects := preload("objects.gd")
const _ResponseLog := preload("../timing/response_log.gd")

## What Python knows it by. Its own pings have the negative keys that it gave them.
var key: int
var ping: Ping
## The nodes whose Python waits for its end.
var watchers: Dictionary[int, bool] = {}
## What Python is yet to hear.
var news := {}

var _own_names: PackedStringArray
var _position := Vector3.ZERO
var _radius := 1.0
# As bytes, which also show a change inside an array.
var _own := {}
var _source_id := 0
var _source_name := &""
# The time that its start counts from.
var _ticks := -1
var _log: _ResponseLog
var _told: Dictionary[int, bool] = {}
var _answers: Dictionary[PingAcknowledgement, bool] = {}


func _init(own_key: int, own_ping: Ping, own_names: PackedStringArray) -> void:
	key = own_key
	ping = own_ping
	_own_names = own_names
	_log = _LivePings.log_of(ping)
	for entry: PingAcknowledgement in _log.entries.values():
		note(entry)


## Python has set these fields, so it needn't hear of them.
func assume_known(fields: Dictionary) -> void:
	for field: String in fields:
		if field == "position":
			_position = fields.position
		elif field == "radius":
			_radius = fields.radius
		elif field in _own_names:
			_own[field] = var_to_bytes(ping.get(field))


## Python has just emitted it, and so knows its source and the time.
func assume_emit_known(now: int) -> void:
	var source: Node = ping.source
	_source_id = _LivePings.source_id_of(ping)
	_source_name = source.name if source else &""
	_ticks = now


## Adds to the news the settings that differ from those Python has set, or else from the blank ones.
func tell_settings(blank: Dictionary, known: Dictionary) -> void:
	for field: String in blank:
		if ping.get(field) != known.get(field, blank[field]):
			_tell(field, ping.get(field))


func note(entry: PingAcknowledgement) -> void:
	_answers[entry] = true


## Adds the fields that have changed to the news. It runs for each ping in each step.
func look(objects: Array) -> void:
	if ping.position != _position:
		_position = ping.position
		_tell("position", _position)
	if ping.radius != _radius:
		_radius = ping.radius
		_tell("radius", _radius)
	for field in _own_names:
		var bytes := var_to_bytes(ping.get(field))
		if not _own.has(field) or bytes != _own[field]:
			_own[field] = bytes
			news.get_or_add("own", {})[field] = bytes
			_Objects.describe_all(ping.get(field), objects)
	var source := ping.source
	var source_id := source.get_instance_id() if source else 0
	var source_name: StringName = source.name if source is Node else &""
	if source_id != _source_id or source_name != _source_name:
		_source_id = source_id
		_source_name = source_name
		news.source = _Objects.describe(source)
	var ticks := _LivePings.admitted_at(ping)
	if ticks != _ticks:
		_ticks = ticks
		news.start_time = ping.start_time


## Empty if there is none.
func take_news() -> Dictionary:
	if not _answers.is_empty():
		_add_answers()
	var taken := news
	if not taken.is_empty():
		taken.key = key
		news = {}
	return taken


func _tell(field: String, value: Variant) -> void:
	news.get_or_add("built_in", {})[field] = value


func _add_answers() -> void:
	var entries := _answers.keys()
	_answers.clear()
	for entry: PingAcknowledgement in entries:
		_told[_ResponseLog.responder_id_of(entry)] = true
	if _told.size() != _log.entries.size():  # The log has dropped responders that are gone.
		news.whole_log = true
		entries = _log.entries.values()
		_told.clear()
	news.log = []
	for entry: PingAcknowledgement in entries:
		_told[_ResponseLog.responder_id_of(entry)] = true
		var times := [entry.first_time, entry.last_time, entry.count]
		var responder := _Objects.describe(entry.responder)
		news.log.append([_ResponseLog.responder_id_of(entry), responder, entry.response] + times)
