@tool
extends RefCounted
## Has the clients' minds show what the server's believe. The news of each mind is one remote call.
##
## A call has the server's clock, the changes of the mind's traces in order, and all those traces as
## they are now. One with no path means "start afresh" to a client, and "tell me all" to the server.

const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")
const _Wire := preload("../bridge/wire.gd")

## No script can have a method of this name.
const METHOD := "mind's news"
const _INTERVAL_MSEC := 100
# Besides those whose stages have changed. It bounds the time and the bytes that a crowd takes.
const _MINDS_A_FRAME := 8
# A call may take 64 KB.
const _MOST_ROWS := 64
# A row has these columns of TraceChanges. In the first two, a node's path stands for its anchor.
const _STATE: Array[String] = [
	"source",
	"told_by",
	"id",
	"awareness",
	"position",
	"velocity",
	"strength",
	"sensed_at",
	"is_noticed",
]
const _STAGE: Array[String] = ["after", "rank", "is_forgotten"]

var _facts: _Facts
var _host: _Host
var _due_at := 0
# On the server, by a mind's path: its traces as last sent, or null if a peer may lack them.
var _sent: Dictionary[String, Variant] = {}
var _changes: Dictionary[String, Array] = {}
# The paths whose turn has yet to come in this round.
var _round := []
var _known_peers := []
# On a client, that of the newest mind that it has asked for.
var _asked_serial := 0


func _init(facts: _Facts, host: _Host) -> void:
	_facts = facts
	_host = host


## For each frame once the host has minds. A call has its peers, a path, the method and arguments.
func take_calls(peers: Array) -> Array:
	var is_due := not _round and Time.get_ticks_msec() >= _due_at
	if is_due:
		_due_at = Time.get_ticks_msec() + _INTERVAL_MSEC
	if _facts.is_server:
		return _news(peers, is_due)
	if not (is_due and peers) or _asked_serial == _host.minds.serial:
		return []
	_asked_serial = _host.minds.serial
	return [[peers, "", METHOD, []]]


func receive(remote_call: Dictionary) -> void:
	if _facts.is_server:
		_send_all_again()
	elif _host.minds:
		for mind: RefCounted in [] if remote_call.path else _host.minds.registered():
			mind.show_only([])
		var mind := _mind_at(remote_call.path)
		if mind:
			_show.bindv(remote_call.arguments).call(mind)
		_host.minds.fire()


func _show(mind: RefCounted, servers_ticks: int, changes: Array, traces: Array) -> void:
	var rows: Array[Dictionary] = []
	var names := _STATE + _STAGE
	for values: Array in changes + traces:
		var row := {}
		for column in names.size():
			row[names[column]] = values[column] if column > 1 else _anchor_at(values[column])
		row.sensed_at += _host.clock.ticks - servers_ticks
		rows.append(row)
	var columns := _Wire.to_columns(rows) if rows else {}
	for row in rows.size():
		mind.take_in(columns, row)
	mind.show_only(Array(columns.id.slice(changes.size())) if rows else [])


func _news(peers: Array, begins_a_round: bool) -> Array:
	var calls := []
	if peers != _known_peers:
		if not _host.minds.trace_changed.is_connected(_on_trace_changed):
			_host.minds.trace_changed.connect(_on_trace_changed)
		# They may still show what they were told before this PingNetwork was here.
		var newcomers := peers.filter(func(peer: int) -> bool: return peer not in _known_peers)
		calls.append([newcomers, "", METHOD, []])
		_known_peers = peers.duplicate()
		_send_all_again()
	if begins_a_round and peers:
		_begin_round()
	for path: String in _changes.keys() + _round.slice(-_MINDS_A_FRAME):
		var changes: Array = _changes.get(path, []).slice(-_MOST_ROWS)
		var traces := _traces_at(path)
		if changes or _sent.get(path) != traces:
			calls.append([peers, path, METHOD, [_host.clock.ticks, changes, traces]])
		_changes.erase(path)
		_sent[path] = traces
	_round.resize(maxi(_round.size() - _MINDS_A_FRAME, 0))
	return calls


func _begin_round() -> void:
	for path: String in _sent.keys():
		if _sent[path] == []:
			_sent.erase(path)
	for mind: RefCounted in _host.minds.by_node.values():
		if mind.beliefs and _is_shown(mind):
			_sent.get_or_add(_facts.path_of(mind.node))
	_round = _sent.keys()


func _send_all_again() -> void:
	for path in _sent:
		_sent[path] = null


func _on_trace_changed(mind: RefCounted, changes: Dictionary, row: int) -> void:
	if _known_peers and _is_shown(mind):
		var stage := [changes.after[row], changes.rank[row], changes.is_forgotten[row]]
		var values := _state_of(func(column: String) -> Variant: return changes[column][row])
		_changes.get_or_add(_facts.path_of(mind.node), []).append(values + stage)


func _traces_at(path: String) -> Array:
	var mind := _mind_at(path)
	var traces := []
	for trace: PingTrace in mind.traces().slice(0, _MOST_ROWS) if mind and _is_shown(mind) else []:
		var belief: RefCounted = trace.get_meta(&"_state")
		traces.append(_state_of(belief.read) + [belief.stage, belief.rank, 0])
	return traces


func _state_of(read: Callable) -> Array:
	var values := []
	for column in _STATE:
		values.append(read.call(column))
	for column in 2:
		values[column] = _facts.path_of(_host.anchors.object_of(values[column]))
	return values


func _is_shown(mind: RefCounted) -> bool:
	return mind.is_in_tree and mind.node.replicated


func _mind_at(path: String) -> RefCounted:
	var node := _facts.node_at(path)
	return _host.minds.of(node) if node else null


func _anchor_at(path: String) -> int:
	var node := _facts.node_at(path)
	return _host.anchors.anchor_of(node).id if node else 0
