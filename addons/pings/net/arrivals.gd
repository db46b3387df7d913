@tool
extends RefCounted
## Makes the pings that peers have sent, if the scene bears them out, and keeps them with their
## sources while levels come and go.

## Its sender has stopped it, and it stays only for its first pulse.
signal stopping(ping: Ping)

const _Host := preload("../runtime/host.gd")
const _LivePings := preload("../runtime/live_pings.gd")
const _PingFields := preload("../runtime/ping_fields.gd")
const _Places := preload("../runtime/places.gd")
const _Schema := preload("schema.gd")
const _TreeWatch := preload("tree_watch.gd")


## What this machine has of one ping of a peer's.
class _Copy:
	var sender: int
	## The Emit, brought up to date.
	var entry: Dictionary
	## Null while it is an orphan: an endless ping that has ended here with its source.
	var ping: Ping
	## Whether a step has found its source gone, after which it has at most one pulse to come.
	var was_abandoned := false
	## An orphan's delay, duration and interval, and the time of its first pulse.
	var timing: Dictionary
	var start: float


var _schema: _Schema
var _host: _Host
# By sender, then by the sender's number.
var _copies: Dictionary[int, Dictionary] = {}
# The numbers that have left `_copies` or never got in, by sender.
var _gone: Dictionary[int, Array] = {}
var _lasting: Dictionary[_Copy, bool] = {}
var _stopping: Dictionary[_Copy, bool] = {}
var _resuming: Array[_Copy] = []
var _tree := _TreeWatch.new()


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host
	host.restored.connect(_on_restored)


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
		copy = _Copy.new()
		copy.sender = sender
		copy.entry = entry
		return _emit(copy)
	if copy and entry.kind == "Move":
		return _move(copy, {position = entry.position, radius = entry.radius})
	if copy and entry.kind == "Repath":
		copy.entry.source = entry.source
		_tree.has_changed = true
	elif copy and entry.kind == "Stop":
		_stop(copy)
	return ""


func finish_stops() -> void:
	for copy: _Copy in _stopping.keys():
		if not _awaits_its_pulse(copy.ping):
			_cancel(copy)


## Gives the lasting pings that lack a source the node that has come to its path. Returns the timing
## and the age of each orphan that has one again, for [method resume].
func find_sources() -> Array:
	var found: Dictionary[Ping, Node] = {}
	_resuming.clear()
	if not _tree.take_change():
		return []
	for copy in _lasting:
		if copy.ping and _is_here(copy.ping.source):
			continue
		var node := _schema.node_at(copy.entry.source)
		if node and (not _schema.is_server or _belongs_to(copy.sender, node)):
			if copy.ping:
				found[copy.ping] = node
			else:
				_resuming.append(copy)
			continue
		if node:  # It may yet be given to the sender, and no signal tells of that.
			_tree.has_changed = true
		if copy.ping and copy.ping._source_id:
			copy.was_abandoned = true
	if found:
		_host.live.change_sources(found, _host.wire)
	var now := _host.clock.seconds()
	return _resuming.map(func(copy: _Copy) -> Array: return [copy.timing, now - copy.start])


## Emits those orphans again, with the pulses that they have left.
func resume(timings: Array) -> void:
	for index in timings.size():
		var copy := _resuming[index]
		var source := _schema.node_at(copy.entry.source)
		if copy.entry.changes.follows_source and _Places.has_place(source):
			copy.entry.position = _Places.position_of(source)
		copy.entry.changes.merge(timings[index], true)
		_emit(copy)


func _emit(copy: _Copy) -> String:
	var entry := copy.entry
	var source := _schema.node_at(entry.source)
	var refusal := _check_client(copy.sender, source, entry)
	for field: String in entry.changes:
		if not (refusal or _schema.field_fits(entry.type, field, entry.changes[field])):
			refusal = "the field %s has the wrong type" % field
	copy.ping = null if refusal else _make(entry, source)
	if not copy.ping:
		_forget(copy)
		return refusal
	_copies.get_or_add(copy.sender, {})[entry.number] = copy
	if copy.ping.duration or copy.ping.delay:
		_lasting[copy] = true
	copy.ping.ended.connect(_on_ended.bind(copy.get_instance_id()), CONNECT_ONE_SHOT)
	return ""


func _make(entry: Dictionary, source: Node) -> Ping:
	var ping: Ping = _schema.replications[entry.type].type.new()
	for field: String in entry.changes:
		_PingFields.assign(ping, field, entry.changes[field])
	ping.radius = entry.radius
	ping.peer_id = entry.origin
	var where := _LivePings.Where.AT_POINT_2D if entry.is_2d else _LivePings.Where.AT_POINT_3D
	return _host.live.emit(
		ping, source, where if entry.placed else _LivePings.Where.NOWHERE, entry.position
	)


func _move(copy: _Copy, shape: Dictionary) -> String:
	var ping := copy.ping
	if ping:  # An orphan is checked when it is emitted again.
		var refusal := _check_client(copy.sender, ping.source, copy.entry.merged(shape, true))
		if refusal:
			return refusal
		ping.position = shape.position
		ping.radius = shape.radius
	copy.entry.merge(shape, true)
	return ""


# A ping and its stop may arrive together, although the sender heard a pulse in between.
func _stop(copy: _Copy) -> void:
	if _awaits_its_pulse(copy.ping):
		_lasting.erase(copy)
		_stopping[copy] = true
		stopping.emit(copy.ping)
	else:
		_cancel(copy)


func _awaits_its_pulse(ping: Ping) -> bool:
	return ping and ping._admission == _host.live._admission and not ping.delay


func _cancel(copy: _Copy) -> void:
	_lasting.erase(copy)
	if copy.ping:
		copy.ping.cancel()
	else:
		_forget(copy)


# By id, since the ping would otherwise hold the copy that holds it.
func _on_ended(copy_id: int) -> void:
	var copy: _Copy = instance_from_id(copy_id)
	var ping := copy.ping
	copy.ping = null
	if copy.was_abandoned and ping.duration == INF and _lasting.has(copy):
		copy.timing = {delay = ping.delay, duration = INF, interval = ping.interval}
		copy.start = ping.start_time
		copy.was_abandoned = false
		_tree.has_changed = true
		copy.entry.changes.follows_source = ping.follows_source
	else:
		_forget(copy)


func _forget(copy: _Copy) -> void:
	_lasting.erase(copy)
	_stopping.erase(copy)
	_copies.get(copy.sender, {}).erase(copy.entry.number)
	if _schema.is_server and _gone.has(copy.sender):
		_gone[copy.sender].append(copy.entry.number)


func _on_restored(seconds: float) -> void:
	for copy in _lasting:
		copy.start += seconds


static func _is_here(source: Node) -> bool:
	return source and source.is_inside_tree()


static func _belongs_to(sender: int, source: Node) -> bool:
	return _is_here(source) and source.get_multiplayer_authority() == sender


func _check_client(sender: int, source: Node, entry: Dictionary) -> String:
	if not _schema.is_server:
		return ""
	var most := _schema.replications[entry.type].client_radius
	if not _belongs_to(sender, source):
		return "it has no authority over the source of its ping"
	if (entry.radius if entry.placed else INF) > most:
		return "its ping reaches further than the client_radius of %s" % most
	if entry.placed and _Places.has_place(source):
		if _Places.position_of(source).distance_to(entry.position) > most:
			return "its ping lies further from its source than %s" % most
	return ""
