@tool
extends RefCounted
## One emission that Python has a copy of, with what Python has been told of it.

## What Python knows it by. Its own pings have the negative keys that it gave them.
var key: int
var ping: Ping
## The nodes whose Python waits for its end.
var watchers: Dictionary[int, bool] = {}
## What Python is yet to hear.
var news := {}

var _own_names: PackedStringArray
var _built_in: Dictionary
# As bytes, which also show a change inside an array.
var _own := {}
var _source := []
var _start_time := NAN
var _log: RefCounted
var _told: Dictionary[int, bool] = {}
var _answers: Dictionary[PingAcknowledgement, bool] = {}


## [param blank] has the built-in fields that Python takes for granted.
func _init(own_key: int, own_ping: Ping, own_names: PackedStringArray, blank: Dictionary) -> void:
	key = own_key
	ping = own_ping
	_own_names = own_names
	_built_in = blank.duplicate()
	_log = ping._log
	for entry: PingAcknowledgement in _log.entries.values():
		note(entry)


static func describe(object: Object) -> Array:
	if not object:
		return []
	return [object.get_instance_id(), str(object.name) if object is Node else object.get_class()]


## Adds the description of each object in a value, since only ids cross.
static func name_objects(value: Variant, objects: Array) -> void:
	if typeof(value) == TYPE_OBJECT:
		if is_instance_valid(value):
			objects.append(describe(value))
	elif value is Array:
		for each: Variant in value:
			name_objects(each, objects)
	elif value is Dictionary:
		name_objects(value.keys() + value.values(), objects)


## Python has set these fields, so it needn't hear of them.
func assume_known(fields: Array) -> void:
	for field: String in fields:
		if _built_in.has(field):
			_built_in[field] = ping.get(field)
		else:
			_own[field] = var_to_bytes(ping.get(field))


func assume_source_known() -> void:
	_source = describe(ping.source)


func note(entry: PingAcknowledgement) -> void:
	_answers[entry] = true


## Adds the fields that have changed to the news.
func look(objects: Array) -> void:
	for field: String in _built_in:
		if ping.get(field) != _built_in[field]:
			_built_in[field] = ping.get(field)
			news.get_or_add("built_in", {})[field] = _built_in[field]
	if _built_in.size() > 2:  # The others can't change while it is live.
		_built_in = {"position": ping.position, "radius": ping.radius}
	for field in _own_names:
		var bytes := var_to_bytes(ping.get(field))
		if not _own.has(field) or bytes != _own[field]:
			_own[field] = bytes
			news.get_or_add("own", {})[field] = bytes
			name_objects(ping.get(field), objects)
	var source := describe(ping.source)
	if source != _source:
		_source = source
		news.source = source
	if ping.start_time != _start_time:
		_start_time = ping.start_time
		news.start_time = _start_time


## Empty if there is none.
func take_news() -> Dictionary:
	if not _answers.is_empty():
		_add_answers()
	var taken := news
	if not taken.is_empty():
		taken.key = key
		news = {}
	return taken


func _add_answers() -> void:
	var entries := _answers.keys()
	_answers.clear()
	for entry: PingAcknowledgement in entries:
		_told[entry._responder_id] = true
	if _told.size() != _log.entries.size():  # The log has dropped responders that are gone.
		news.whole_log = true
		entries = _log.entries.values()
		_told.clear()
	news.log = []
	for entry: PingAcknowledgement in entries:
		_told[entry._responder_id] = true
		var times := [entry.first_time, entry.last_time, entry.count]
		news.log.append([entry._responder_id, describe(entry.responder), entry.response] + times)
