@tool
extends RefCounted
## Makes the pings that peers have sent, if the scene bears them out, and ends them.

## Its sender has stopped it, and it stays only for its first pulse.
signal stopping(ping: Ping)

const _Copy := preload("copy.gd")
const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _Places := preload("../host/tables/places.gd")
const _Schema := preload("schema.gd")
const _SourceWatch := preload("source_watch.gd")

var sources: _SourceWatch

var _schema: _Schema
var _host: _Host
# By sender, then by the sender's number.
var _copies: Dictionary[int, Dictionary] = {}
# The numbers that have left `_copies` or never got in, by sender.
var _gone: Dictionary[int, Array] = {}
var _stopping: Dictionary[_Copy, bool] = {}


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host
	sources = _SourceWatch.new(schema, host)


func close() -> void:
	_copies.keys().map(cancel_from)
	_stopping.keys().map(_cancel)


func count_from(sender: int) -> int:
	return _copies.get(sender, {}).size()


func take_gone(sender: int) -> Array:
	var numbers: Array = _gone.get(sender, [])
	_gone[sender] = []
	return numbers


func cancel_from(sender: int) -> void:
	_copies.get(sender, {}).values().map(_cancel)


## For a peer that has left.
func stop_from(sender: int) -> void:
	_copies.get(sender, {}).values().map(_stop)
	_copies.erase(sender)
	_gone.erase(sender)


## Returns why it was refused, or nothing.
func take(sender: int, entry: Dictionary) -> String:
	var copy: _Copy = _copies.get(sender, {}).get(entry.number)
	if not copy and entry.kind == "Emit":
		return _emit(_Copy.new(sender, entry))
	if copy and entry.kind == "Move":
		return _move(copy, {position = entry.position, radius = entry.radius})
	if copy and entry.kind == "Repath":
		sources.repath(copy, entry.source)
	elif copy and entry.kind == "Stop":
		_stop(copy)
	return ""


func finish_stops() -> void:
	for copy: _Copy in _stopping.keys():
		if not _awaits_its_pulse(copy.ping):
			_cancel(copy)


## Emits an orphan again, with the pulses that it has left.
func resume(orphan: _Copy, timing: Dictionary) -> void:
	orphan.entry.changes.merge(timing, true)
	_emit(orphan)


func _emit(copy: _Copy) -> String:
	var entry := copy.entry
	var source := _schema.node_at(entry.source)
	var refusal := _check_client(copy, source, entry)
	for field: String in entry.changes:
		if not (refusal or _schema.field_fits(entry.type, field, entry.changes[field])):
			refusal = "the field %s has the wrong type" % field
	copy.ping = null if refusal else _make(entry, source)
	if not copy.ping:
		_forget(copy)
		return refusal
	_copies.get_or_add(copy.sender, {})[entry.number] = copy
	sources.add(copy)
	copy.ping.ended.connect(_on_ended.bind(copy.get_instance_id()), CONNECT_ONE_SHOT)
	return ""


func _make(entry: Dictionary, source: Node) -> Ping:
	var ping: Ping = _schema.replications[entry.type].type.new()
	for field: String in entry.changes:
		_PingFields.assign(ping, field, entry.changes[field])
	ping.radius = entry.radius
	ping.peer_id = entry.origin
	var where := _LivePings.Where.AT_POINT_2D if entry.is_2d else _LivePings.Where.AT_POINT_3D
	return _host.emitting.emit(
		ping, source, where if entry.placed else _LivePings.Where.NOWHERE, entry.position
	)


func _move(copy: _Copy, shape: Dictionary) -> String:
	var ping := copy.ping
	if ping:  # An orphan is checked when it is emitted again.
		var refusal := _check_client(copy, ping.source, copy.entry.merged(shape, true))
		if refusal:
			return refusal
		ping.position = shape.position
		ping.radius = shape.radius
	copy.entry.merge(shape, true)
	return ""


# A ping and its stop may arrive together, although the sender heard a pulse in between.
func _stop(copy: _Copy) -> void:
	if _awaits_its_pulse(copy.ping):
		sources.remove(copy)
		_stopping[copy] = true
		stopping.emit(copy.ping)
	else:
		_cancel(copy)


func _awaits_its_pulse(ping: Ping) -> bool:
	return ping and ping._admission == _host.live._admission and not ping.delay


func _cancel(copy: _Copy) -> void:
	sources.remove(copy)
	if copy.ping:
		copy.ping.cancel()
	else:
		_forget(copy)


# By id, since the ping would otherwise hold the copy that holds it.
func _on_ended(copy_id: int) -> void:
	var copy: _Copy = instance_from_id(copy_id)
	var ping := copy.ping
	copy.ping = null
	if not sources.keeps_as_orphan(copy, ping):
		_forget(copy)


func _forget(copy: _Copy) -> void:
	sources.remove(copy)
	_stopping.erase(copy)
	_copies.get(copy.sender, {}).erase(copy.entry.number)
	if _schema.is_server and _gone.has(copy.sender):
		_gone[copy.sender].append(copy.entry.number)


func _check_client(copy: _Copy, source: Node, entry: Dictionary) -> String:
	if not _schema.is_server:
		return ""
	var most := _schema.replications[entry.type].client_radius
	if not copy.is_senders(source):
		return "it has no authority over the source of its ping"
	if (entry.radius if entry.placed else INF) > most:
		return "its ping reaches further than the client_radius of %s" % most
	if entry.placed and _Places.has_place(source):
		if _Places.position_of(source).distance_to(entry.position) > most:
			return "its ping lies further from its source than %s" % most
	return ""
