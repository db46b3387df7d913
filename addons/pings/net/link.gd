@tool
extends RefCounted
## The host's [code]network[/code]: it opens and closes a PingNetwork's connection as the game does.

const _Checks := preload("../protocol/checks.gd")
const _Connection := preload("connection.gd")
const _Host := preload("../host/host.gd")

var node: Node
var connection: _Connection

var _host: _Host


func _init(network: Node) -> void:
	node = network


func enter() -> void:
	var host := _Host.find()
	if host and host.network:
		_Checks.fail("%s does nothing, since the game has a PingNetwork already." % node.name)
	elif host:
		_host = host
		host.network = self
		node.get_tree().process_frame.connect(follow_the_game)


func exit() -> void:
	if _host:
		_hang_up()
		node.get_tree().process_frame.disconnect(follow_the_game)
		_host.network = null
		_host = null


## Returns whether it is connected. Godot has no signal for a game that sets or drops its peer.
func follow_the_game() -> bool:
	if connection and not connection.is_open():
		_hang_up()
	if not connection and _host and _host.wire.transport and _Connection.can_open(node):
		connection = _Connection.new(node, _host)
		_host.is_client = not node.is_multiplayer_authority()
	return connection != null


func _hang_up() -> void:
	if connection:
		var closing := connection
		connection = null
		var host := _host  # The game's code may take the node out of the tree meanwhile.
		closing.close()
		host.is_client = false
