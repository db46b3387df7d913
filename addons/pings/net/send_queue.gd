@tool
extends RefCounted
## Hands messages to Godot in order, as fast as each peer's socket takes them.

var _node: Node
var _peer: MultiplayerPeer
var _is_websocket: bool
# By receiver: its messages as [receiver, is reliable, bytes], and their size.
var _waiting: Dictionary[int, Array] = {}
var _waiting_bytes: Dictionary[int, int] = {}


func _init(node: Node, peer: MultiplayerPeer) -> void:
	_node = node
	_peer = peer
	# By name, because a game can be built without the module.
	_is_websocket = peer.is_class("WebSocketMultiplayerPeer")


func buffers() -> Dictionary:
	if not _is_websocket:
		return {size = INF, packets = INF}
	var inbound: int = _peer.get(&"inbound_buffer_size")
	var outbound: int = _peer.get(&"outbound_buffer_size")
	var size := mini(inbound, outbound) if outbound else inbound
	return {size = size, packets = _peer.get(&"max_queued_packets")}


func add(messages: Array) -> void:
	for message: Array in messages:
		_waiting.get_or_add(message[0], []).append(message)
		_waiting_bytes[message[0]] = _waiting_bytes.get(message[0], 0) + message[2].size()


## [param pace] is what pings_py/bridge/net/packing.py makes of [method buffers].
func send(pace: Dictionary) -> void:
	for receiver: int in _waiting.keys():
		if receiver in _node.multiplayer.get_peers() and not _send_to(receiver, pace.most_buffered):
			if _waiting_bytes[receiver] <= pace.most_waiting:
				continue
			var text := "Pings: peer %d is disconnected, since %s of messages wait for it."
			push_warning(text % [receiver, String.humanize_size(_waiting_bytes[receiver])])
			_peer.disconnect_peer(receiver)
		_waiting.erase(receiver)
		_waiting_bytes.erase(receiver)


# Returns whether nothing is left to wait for.
func _send_to(receiver: int, most_buffered: float) -> bool:
	var messages := _waiting[receiver]
	var socket: Object = null
	if _is_websocket:
		socket = _peer.call(&"get_peer", receiver if _peer.get_unique_id() == 1 else 1)
	for index in messages.size():
		var data: PackedByteArray = messages[index][2]
		if socket and socket.get_ready_state() != socket.STATE_OPEN:
			break
		var buffered: int = socket.get_current_outbound_buffered_amount() if socket else 0
		if buffered and buffered + data.size() > most_buffered:
			_waiting[receiver] = messages.slice(index) if index else messages
			return false
		_waiting_bytes[receiver] -= data.size()
		_node.bytes_sent += data.size()
		_node.rpc_id(receiver, &"_take_reliably" if messages[index][1] else &"_take", data)
	return true
