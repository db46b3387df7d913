@tool
extends RefCounted
## One connection's worth of a PingNetwork: it carries between the peers and pings_py/bridge/net.

const _Arrivals := preload("arrivals.gd")
const _Calls := preload("calls.gd")
const _Checks := preload("../protocol/checks.gd")
const _Departures := preload("departures.gd")
const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")
const _SendQueue := preload("send_queue.gd")
const _ShownMinds := preload("shown_minds.gd")

var _node: Node
var _host: _Host
var _api: MultiplayerAPI
var _peer: MultiplayerPeer
var _facts: _Facts
var _departures: _Departures
var _arrivals: _Arrivals
var _queue: _SendQueue
var _minds: _ShownMinds
# Those that have said hello.
var _peers := []
var _calls := []
var _is_closed := false
var _errors_logged: Dictionary[String, bool] = {}
# When the last two frames began. Two, since an RPC that loads a level delays the later one.
var _frames: Array[float] = [_now(), _now()]


func _init(node: Node, host: _Host) -> void:
	_node = node
	_host = host
	_api = node.multiplayer
	_peer = _api.multiplayer_peer
	_facts = _Facts.new(node)
	_departures = _Departures.new(_facts, host)
	_arrivals = _Arrivals.new(_facts, host)
	_arrivals.stopping.connect(_departures.cut_short)
	_arrivals.refused.connect(_drop)
	_queue = _SendQueue.new(node, _peer)
	_minds = _ShownMinds.new(_facts, host)
	host.tables.stepped.connect(_on_stepped)
	host.tables.before_step.append(_find_sources)
	_api.peer_disconnected.connect(_on_peer_disconnected)
	node.get_tree().process_frame.connect(_on_frame)
	_open()


## Whether the node's game is hosting, or has reached its server.
static func can_open(node: Node) -> bool:
	var peer := node.multiplayer.multiplayer_peer
	if not peer or peer is OfflineMultiplayerPeer:
		return false
	if peer.get_connection_status() != MultiplayerPeer.CONNECTION_CONNECTED:
		return false
	var server := node.get_multiplayer_authority()
	return peer.get_unique_id() == server or server in node.multiplayer.get_peers()


## Whether the game still has the connection that this began with.
func is_open() -> bool:
	if _is_closed or not (is_instance_valid(_node) and can_open(_node)):
		return false
	return _node.multiplayer.multiplayer_peer == _peer and _peer.get_unique_id() == _facts.own_id


func close() -> void:
	_is_closed = true
	_host.tables.stepped.disconnect(_on_stepped)
	_api.peer_disconnected.disconnect(_on_peer_disconnected)
	_node.get_tree().process_frame.disconnect(_on_frame)
	_node.dropped.clear()
	_departures.close()
	_arrivals.close()


func receive(sender: int, data: Variant) -> void:
	if typeof(data) != TYPE_PACKED_BYTE_ARRAY:
		_drop(sender, "a message is not bytes")
		return
	var arrival := {now = _now(), deaf_for = _now() - _frames[0], sources = {}}
	if _facts.is_server:
		var wanted: Array = _ask("sources_in", {data = data, peer = sender}).get("wanted", [])
		arrival.sources = _arrivals.describe_sources(wanted)
	var reply := _ask("receive", {data = data, peer = sender, arrival = arrival})
	for refusal: String in reply.get("refusals", []):
		_drop(sender, refusal)
	for each: Dictionary in reply.get("calls", []):
		if not is_open():  # A call may have ended the game.
			break
		if each.method == _ShownMinds.METHOD:
			_minds.receive(each)
		else:
			_drop(sender, _Calls.answer(_facts, each, sender))


## The calls of one frame go together.
func queue_call(peers: Array, component: Node, method: StringName, arguments: Array) -> void:
	if _calls.is_empty():
		_send_calls.call_deferred()
	_calls.append([peers, _facts.path_of(component), method, arguments.duplicate(true)])


static func _now() -> float:
	return Time.get_ticks_usec() / 1e6


func _open() -> void:
	var settings := {
		types = _facts.describe_types(),
		server = 0 if _facts.is_server else _node.get_multiplayer_authority(),
		client_rate = _node.client_rate,
		client_bytes = _node.client_bytes,
		buffers = _queue.buffers(),
		connected = Array(_api.get_peers()),
		peers = _peers,
		replicas = _arrivals.replicas.values(),
	}
	_exchange("open", settings)
	_departures.announce_live_pings()


func _ask(call_name: String, fields: Dictionary) -> Dictionary:
	var reply: Variant = _exchange(call_name, fields) if is_open() else null
	if reply != null and reply.is_empty():  # The engine's process has been replaced.
		_open()
		reply = _exchange(call_name, fields)
	return reply if reply else {}


func _exchange(call_name: String, fields: Dictionary) -> Variant:
	fields.time = _host.clock.seconds() - _facts.clock_shift
	fields.ended_replicas = _arrivals.ended
	fields.client_radii = _facts.replications.map(func(each): return each.client_radius)
	var reply: Variant = _host.wire.ask("net." + call_name, fields)
	if not reply:
		return reply
	_arrivals.ended.clear()
	_peers = reply.peers
	_facts.terms = reply.get("terms", _facts.terms)
	for error: String in reply.errors:
		if not _errors_logged.has(error):
			_errors_logged[error] = true
			_Checks.fail(error + ".")
	_queue.add(reply.messages)
	_queue.send(_facts.terms)
	_arrivals.carry_out(reply.orders, is_open)
	return reply


func _send_calls() -> void:
	var calls := _calls
	_calls = []
	_ask("call", {calls = calls})


func _send_news() -> void:
	var news := _departures.take_news()
	if news:
		_ask("step", news)


func _find_sources() -> void:
	var seekers := _arrivals.take_seekers() if is_open() else []
	if seekers:
		_ask("find_sources", {seekers = seekers})


func _on_frame() -> void:
	_frames = [_frames[1], _now()]
	if is_open():
		_queue.send(_facts.terms)
		if _node.get_tree().paused:  # The other machines play on.
			_send_news()
	var calls := _minds.take_calls(_peers) if _host.minds and is_open() else []
	if calls:
		_ask("call", {calls = calls})


func _on_stepped() -> void:
	if _find_sources not in _host.tables.before_step:
		_host.tables.before_step.append(_find_sources)
	_arrivals.finish_stops()
	_send_news()


func _on_peer_disconnected(gone: int) -> void:
	_node.dropped.erase(gone)
	_ask("forget", {peer = gone})
	if not is_open():
		_arrivals.close()


func _drop(sender: int, reason: String) -> void:
	if _is_closed or not reason:
		return
	_node.dropped[sender] = _node.dropped.get(sender, 0) + 1
	if _node.dropped[sender] == 1:
		var text := "Pings: dropped something from peer %d: %s. PingNetwork.dropped counts the rest."
		push_warning(text % [sender, reason.json_escape()])
