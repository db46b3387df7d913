@tool
extends RefCounted
## Makes, moves and ends the pings that peers have sent, as pings_py/bridge/net/replicas.py orders.

## Its sender has stopped it, and it stays only for its first pulse.
signal stopping(ping: Ping)
signal refused(sender: int, reason: String)

const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _TreeWatch := preload("tree_watch.gd")

## Python's replicas, by key.
var replicas: Dictionary[int, Dictionary] = {}
## By key, the start of each ping whose end Python has yet to hear of.
var ended: Dictionary[int, float] = {}

var _facts: _Facts
var _host: _Host
var _pings: Dictionary[int, Ping] = {}
var _stopping: Dictionary[int, bool] = {}
var _tree := _TreeWatch.new()


func _init(facts: _Facts, host: _Host) -> void:
	_facts = facts
	_host = host


func close() -> void:
	replicas.keys().map(_cancel)


## The game's own code runs in between, and may end a ping that a later order names.
func carry_out(orders: Array, is_open: Callable) -> void:
	var found: Dictionary[Ping, Node] = {}
	for order: Array in orders:
		var key: int = order[1]
		if order[0] == "emit":
			replicas[key] = {}
		if not replicas.has(key):
			continue
		var replica := replicas[key]
		replica.merge(order[2], true)
		match order[0]:
			"emit" when is_open.call():
				_keep(key, _emit(replica))
			"move" when _pings.has(key):
				_pings[key].position = replica.position
				_pings[key].radius = replica.radius
			"attach" when _pings.has(key) and _facts.node_at(replica.source):
				found[_pings[key]] = _facts.node_at(replica.source)
			"seek":
				_tree.has_changed = true
			"cancel_after_pulse" when _awaits_its_pulse(key):
				_stopping[key] = true
				stopping.emit(_pings[key])
			"cancel_after_pulse" when _pings.has(key):
				_pings[key].cancel()
			"cancel":
				_cancel(key)
	if found:
		_host.live.change_sources(found, _host.wire)


func finish_stops() -> void:
	for key: int in _stopping.keys():
		if _stopping.has(key) and not _awaits_its_pulse(key):
			_pings[key].cancel()


## Each of [param wanted] is a node's path or a replica's key.
func describe_sources(wanted: Array) -> Dictionary:
	var sources := {}
	for each: Variant in wanted:
		if each is String:
			sources[each] = _Facts.describe_source(_facts.node_at(each))
		elif _pings.has(each):
			sources[each] = _Facts.describe_source(_pings[each].source)
	return sources


## The replicas that seek a source and have none, with what is at its path.
func take_seekers() -> Array:
	var seekers := []
	for key: int in replicas if _tree.take_change() else {}:
		var ping: Ping = _pings.get(key)
		if replicas[key].seeks_source and not (ping and _Facts.is_in_tree(ping.source)):
			var source: Variant = _Facts.describe_source(_facts.node_at(replicas[key].source))
			seekers.append([key, source, ping != null and _LivePings.source_id_of(ping) != 0])
	return seekers


func _emit(replica: Dictionary) -> Ping:
	for field: String in replica.changes:
		if not _facts.field_fits(replica.type, field, replica.changes[field]):
			refused.emit(replica.sender, "the field %s has the wrong type" % field)
			return null
	var ping: Ping = _facts.replications[replica.type].type.new()
	for field: String in replica.changes:
		_PingFields.assign(ping, field, replica.changes[field])
	ping.radius = replica.radius
	ping.peer_id = replica.origin
	var where := _LivePings.Where.AT_POINT_2D if replica.is_2d else _LivePings.Where.AT_POINT_3D
	where = where if replica.placed else _LivePings.Where.NOWHERE
	return _host.emitting.emit(ping, _facts.node_at(replica.source), where, replica.position)


func _keep(key: int, ping: Ping) -> void:
	if ping:
		_pings[key] = ping
		ping.ended.connect(_on_ended.bind(key), CONNECT_ONE_SHOT)
	else:
		ended[key] = 0.0


func _awaits_its_pulse(key: int) -> bool:
	return _pings.has(key) and not _host.live.is_admitted(_pings[key])


# Python has let go of it already, and may give its key to another.
func _cancel(key: int) -> void:
	var ping: Ping = _pings.get(key)
	for table: Dictionary in [replicas, ended, _pings, _stopping]:
		table.erase(key)
	if ping:
		ping.cancel()


func _on_ended(key: int) -> void:
	if _pings.has(key):
		ended[key] = _pings[key].start_time - _facts.clock_shift
		_pings.erase(key)
		_stopping.erase(key)
		_tree.has_changed = _tree.has_changed or replicas[key].seeks_source
