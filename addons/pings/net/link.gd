@tool
extends RefCounted
## One connection's worth of a PingNetwork: it carries between the peers and pings_py/net.

const _Arrivals := preload("arrivals.gd")
const _Calls := preload("calls.gd")
const _Checks := preload("../runtime/checks.gd")
const _Departures := preload("departures.gd")
const _Host := preload("../runtime/host.gd")
const _Schema := preload("schema.gd")

var peer: MultiplayerPeer

var _node: Node
var _host: _Host
var _schema: _Schema
var _departures: _Departures
var _arrivals: _Arrivals
# Those that have said hello.
var _peers := []
var _calls := []
var _errors_logged: Dictionary[String, bool] = {}


func _init(node: Node, host: _Host, own_peer: MultiplayerPeer) -> void:
	peer = own_peer
	_node = node
	_host = host
	_schema = _Schema.new(node, host)
	_departures = _Departures.new(_schema, host)
	_arrivals = _Arrivals.new(_schema, host)
	host.stepped.connect(_on_stepped)
	node.multiplayer.peer_disconnected.connect(_on_peer_disconnected)
	_open()


func close() -> void:
	_host.stepped.disconnect(_on_stepped)
	_node.multiplayer.peer_disconnected.disconnect(_on_peer_disconnected)
	_departures.close()
	_arrivals.close()
	_node.dropped.clear()


func receive(sender: int, data: Variant) -> void:
	if not _schema.is_server and sender != _node.get_multiplayer_authority():
		_drop(sender, "it is not the server")
	elif typeof(data) != TYPE_PACKED_BYTE_ARRAY:
		_drop(sender, "a message is not bytes")
	else:
		var fields := {peer = sender, data = data, live = _arrivals.count_from(sender)}
		var reply := _ask("receive", fields.merged({now = Time.get_ticks_usec() / 1e6}))
		for refusal: String in reply.get("refusals", []):
			_drop(sender, refusal)
		for entry: Dictionary in reply.get("entries", []):
			if _node._link == self:  # A call may have ended the game.
				_act_on(sender, entry)


## The calls of one frame go together.
func queue_call(peers: Array, component: Node, method: StringName, arguments: Array) -> void:
	if _calls.is_empty():
		_send_calls.call_deferred()
	_calls.append([peers, _schema.path_of(component), method, arguments.duplicate(true)])


func _act_on(sender: int, entry: Dictionary) -> void:
	var refusal: String
	if entry.kind == "Call":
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
		peers = _peers,
	}
	_act_on_reply(_host.wire.ask("net.open", settings))


func _ask(call_name: String, fields: Dictionary) -> Dictionary:
	if _node._link != self:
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
	var connected := _node.multiplayer.get_peers()
	for message: Array in reply.messages:
		if message[0] in connected:
			_node.bytes_sent += message[2].size()
			_node.rpc_id(message[0], &"_take_reliably" if message[1] else &"_take", message[2])


func _send_calls() -> void:
	var calls := _calls
	_calls = []
	if is_instance_valid(_node):
		_ask("call", {calls = calls})


func _on_stepped() -> void:
	_arrivals.finish_stops()
	var news := _departures.take_news()
	if news:
		_ask("step", news)


func _on_peer_disconnected(gone: int) -> void:
	_ask("forget", {peer = gone})
	_node.dropped.erase(gone)
	_arrivals.cancel_from(gone)


func _drop(sender: int, reason: String) -> void:
	_node.dropped[sender] = _node.dropped.get(sender, 0) + 1
	if _node.dropped[sender] == 1:
		var text := "Pings: dropped something from peer %d: %s. PingNetwork.dropped counts the rest."
		push_warning(text % [sender, reason.json_escape()])
