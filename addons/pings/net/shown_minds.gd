@tool
extends RefCounted
## Has the clients' minds show what the server's believe. The news of each mind is one remote call.
##
## A call has the server's clock, the changes of the mind's traces in order, and all those traces as
## they are now. A client that gets a new mind asks for the news of all.

const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")

## No script can have a method of this name.
const METHOD := "mind's news"
const _INTERVAL_MSEC := 100
# A row's columns as they travel. In the first two, a node's path stands for its anchor.
const _COLUMNS: Array[StringName] = [
	&"source",
	&"told_by",
	&"id",
	&"awareness",
	&"position",
	&"velocity",
	&"strength",
	&"sensed_at",
	&"is_noticed",
	&"after",
	&"rank",
	&"is_forgotten",
]
# A call may take 64 KB.
const _MOST_ROWS := 64

var _facts: _Facts
var _host: _Host
var _due_at := 0
# On the server, by a mind's path: its traces as last sent, and its changes since.
var _sent: Dictionary[String, Array] = {}
var _changes: Dictionary[String, Array] = {}
var _known_peers := []
var _askers := []
# On a client, that of the newest mind that it has asked for.
var _asked_serial := 0


func _init(facts: _Facts, host: _Host) -> void:
	_facts = facts
	_host = host


## Each has its peers, a path, the method and the arguments. The host must have minds.
func take_calls(peers: Array) -> Array:
	if Time.get_ticks_msec() < _due_at and not _changes:
		return []
	if Time.get_ticks_msec() >= _due_at:
		_due_at = Time.get_ticks_msec() + _INTERVAL_MSEC
		return _all_news(peers) if _facts.is_server else _question(peers)
	return _changes.keys().map(_news_of_changed.bind(peers))


func receive(remote_call: Dictionary, sender: int) -> void:
	if _facts.is_server:
		if sender not in _askers:
			_askers.append(sender)
		return
	var node := _facts.node_at(remote_call.path)
	var mind: RefCounted = _host.minds.of(node) if node and _host.minds else null
	if not mind:
		return
	var shift: int = _host.clock.ticks - remote_call.arguments[0]
	var ids := []
	for values: Array in remote_call.arguments[1] + remote_call.arguments[2]:
		var row := {}
		for column in _COLUMNS.size():
			row[_COLUMNS[column]] = values[column] if column > 1 else _anchor_at(values[column])
		row.sensed_at += shift
		mind.take_in(row)
		ids.append(row.id)
	mind.show_only(ids.slice(remote_call.arguments[1].size()))
	_host.minds.fire()


func _question(peers: Array) -> Array:
	if _asked_serial == _host.minds.serial or not peers:
		return []
	_asked_serial = _host.minds.serial
	return [[peers, "", METHOD, []]]


func _all_news(peers: Array) -> Array:
	if not _host.minds.trace_changed.is_connected(_on_trace_changed):
		_host.minds.trace_changed.connect(_on_trace_changed)
	# These may still show what an earlier server's minds believed, so they hear of calm ones too.
	var newcomers := peers.filter(func(peer: int) -> bool: return peer not in _known_peers)
	var askers := peers.filter(func(peer: int) -> bool: return peer in _askers + newcomers)
	_known_peers = peers.duplicate()
	_askers = []
	var now: Dictionary[String, Array] = {}
	for path: String in _sent.keys() + _changes.keys():
		now[path] = []
	for mind: RefCounted in _host.minds.registered() if peers else []:
		if (mind.beliefs or newcomers) and mind.is_in_tree and mind.node.replicated:
			now[_facts.path_of(mind.node)] = _traces_of(mind)
	var calls := []
	for path in now:
		var has_changed: bool = _changes.has(path) or now[path] != _sent.get(path, [])
		var receivers := peers if has_changed else askers if now[path] else newcomers
		if receivers:
			calls.append(_news(path, now[path], receivers))
	_changes.clear()
	return calls


func _news_of_changed(path: String, peers: Array) -> Array:
	var node := _facts.node_at(path)
	var mind: RefCounted = _host.minds.of(node) if node else null
	return _news(path, _traces_of(mind) if mind else [], peers)


func _news(path: String, traces: Array, peers: Array) -> Array:
	var changes: Array = _changes.get(path, []).slice(-_MOST_ROWS)
	_changes.erase(path)
	if traces:
		_sent[path] = traces
	else:
		_sent.erase(path)
	return [peers, path, METHOD, [_host.clock.ticks, changes, traces]]


func _on_trace_changed(mind: RefCounted, row: Dictionary) -> void:
	if _known_peers and mind.is_in_tree and mind.node.replicated:
		_changes.get_or_add(_facts.path_of(mind.node), []).append(_packed(row))


func _traces_of(mind: RefCounted) -> Array:
	var traces := []
	for trace: PingMindTrace in mind.traces().slice(0, _MOST_ROWS):
		var belief: RefCounted = trace.get_meta(&"_state")
		belief.keep_values()
		traces.append(_packed(belief.latest))
	return traces


func _packed(row: Dictionary) -> Array:
	var values := _COLUMNS.map(func(column: StringName) -> Variant: return row[column])
	for column in 2:
		values[column] = _facts.path_of(_host.anchors.object_of(values[column]))
	return values


func _anchor_at(path: String) -> int:
	var node := _facts.node_at(path)
	return _host.anchors.anchor_of(node).id if node else 0
