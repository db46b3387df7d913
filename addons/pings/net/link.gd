@tool
extends RefCounted
## One connection's worth of a PingNetwork: it carries between the peers and pings_py/net.

const _Arrivals := preload("arrivals.gd")
const _Calls := preload("calls.gd")
const _Checks := preload("../protocol/checks.gd")
const _Departures := preload("departures.gd")
const _Host := preload("../host/host.gd")
const _Post := preload("post.gd")
const _Schema := preload("schema.gd")

var _node: Node
var _host: _Host
var _api: MultiplayerAPI
var _peer: MultiplayerPeer
var _schema: _Schema
var _departures: _Departures
var _arrivals: _Arrivals
var _post: _Post
# Those that have said hello.
var _peers := []
var _calls := []
var _errors_logged: Dictionary[String, bool] = {}
# When the last two frames began. Two, since an RPC that loads a level delays the later one.
var _frames: Array[float] = [_now(), _now()]


func _init(node: Node, host: _Host) -> void:
	_node = node
	_host = host
	_api = node.multiplayer
	_peer = _api.multiplayer_peer
	_schema = _Schema.new(node)
	_departures = _Departures.new(_schema, host)
	_arrivals = _Arrivals.new(_schema, host)
	_arrivals.stopping.connect(_departures.cut_short)
	_post = _Post.new(node, _peer)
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
	if not (is_instance_valid(_node) and _node._link == self and can_open(_node)):
		return false
	return _node.multiplayer.multiplayer_peer == _peer and _peer.get_unique_id() == _schema.own_id


func close() -> void:
	_host.tables.stepped.disconnect(_on_stepped)
	_api.peer_disconnected.disconnect(_on_peer_disconnected)
	_node.get_tree().process_frame.disconnect(_on_frame)
	_node.dropped.clear()
	_departures.close()
	_arrivals.close()


func receive(sender: int, data: Variant) -> void:
	if not _schema.is_server and sender != _node.get_multiplayer_authority():
		_drop(sender, "it is not the server")
	elif typeof(data) != TYPE_PACKED_BYTE_ARRAY:
		_drop(sender, "a message is not bytes")
	else:
		var arrival := {peer = sender, now = _now(), deaf_for = _now() - _frames[0]}
		arrival.merge({live = _arrivals.count_from(sender), gone = _arrivals.take_gone(sender)})
		var reply := _ask("receive", {data = data, arrival = arrival})
		for refusal: String in reply.get("refusals", []):
			_drop(sender, refusal)
		for entry: Dictionary in reply.get("entries", []):
			if is_open():  # A call may have ended the game.
				_act_on(sender, entry)


## The calls of one frame go together.
func queue_call(peers: Array, component: Node, method: StringName, arguments: Array) -> void:
	if _calls.is_empty():
		_send_calls.call_deferred()
	_calls.append([peers, _schema.path_of(component), method, arguments.duplicate(true)])


static func _now() -> float:
	return Time.get_ticks_usec() / 1e6


func _act_on(sender: int, entry: Dictionary) -> void:
	var refusal: String
	if entry.kind == "Hello":
		_arrivals.cancel_from(sender)
	elif entry.kind == "Call":
		refusal = _Calls.answer(_schema.node_at(entry.path), entry.method, entry.arguments, sender)
	else:
		refusal = _arrivals.take(sender, entry)
	if refusal:
		_drop(sender, refusal)


func _open() -> void:
	var settings := {
		types = _schema.describe(),
		server = 0 if _schema.is_server else _node.get_multiplayer_authority(),
		client_rate = _node.client_rate,
		client_bytes = _node.client_bytes,
		buffers = _post.buffers(),
		connected = Array(_api.get_peers()),
		peers = _peers,
	}
	_act_on_reply(_host.wire.ask("net.open", settings))


func _ask(call_name: String, fields: Dictionary) -> Dictionary:
	if not is_open():
		return {}
	var reply: Variant = _host.wire.ask("net." + call_name, fields)
	if reply != null and reply.is_empty():  # The engine's process has been replaced.
		_open()
		_departures.announce_again()
		reply = _host.wire.ask("net." + call_name, fields)
	_act_on_reply(reply)
	return reply if reply else {}


func _act_on_reply(reply: Variant) -> void:
	if not reply:
		return
	_peers = reply.peers
	for error: String in reply.errors:
		if not _errors_logged.has(error):
			_errors_logged[error] = true
			_Checks.fail(error + ".")
	_post.pace = reply.get("pace", _post.pace)
	_post.add(reply.messages)
	_post.send()


func _send_calls() -> void:
	var calls := _calls
	_calls = []
	_ask("call", {calls = calls})


func _send_news() -> void:
	var news := _departures.take_news()
	if news:
		_ask("step", news)


func _find_sources() -> void:
	if not is_open():
		return
	var orphans := _arrivals.sources.find_sources()
	if orphans.is_empty():
		return
	var now := _host.clock.seconds()
	var ages := orphans.map(func(each: RefCounted) -> Array: return [each.timing, now - each.start])
	var timings: Array = _ask("resume", {pings = ages}).get("timings", [])
	for index in timings.size():
		_arrivals.resume(orphans[index], timings[index])


func _on_frame() -> void:
	_frames = [_frames[1], _now()]
	if is_open():
		_post.send()
		if _node.get_tree().paused:  # The other machines play on.
			_send_news()


func _on_stepped() -> void:
	if _find_sources not in _host.tables.before_step:
		_host.tables.before_step.append(_find_sources)
	_arrivals.finish_stops()
	_send_news()


func _on_peer_disconnected(gone: int) -> void:
	_ask("forget", {peer = gone})
	_node.dropped.erase(gone)
	_arrivals.stop_from(gone)


func _drop(sender: int, reason: String) -> void:
	_node.dropped[sender] = _node.dropped.get(sender, 0) + 1
	if _node.dropped[sender] == 1:
		var text := "Pings: dropped something from peer %d: %s. PingNetwork.dropped counts the rest."
		push_warning(text % [sender, reason.json_escape()])
