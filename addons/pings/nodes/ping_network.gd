@tool
@icon("../icons/ping_network.svg")
class_name PingNetwork
extends Node
## Carries pings and components' remote calls over the game's own [MultiplayerAPI].
##
## Add one, at the same path on every peer; the server's must be there before a client's. Its
## multiplayer authority is the server. It does nothing until the game sets a multiplayer peer.

const _Checks := preload("../protocol/checks.gd")
const _Link := preload("../net/link.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")

## The types that are sent, in the same order on every peer. They are read as a connection begins.
@export var replications: Array[PingReplication] = []:
	set(value):
		replications = value
		update_configuration_warnings()
## How many pings, moves of pings and calls a client may send in a second, and how many of its
## lasting pings may be live at once.
@export_range(1, 1000, 1, "or_greater", "suffix:/s") var client_rate := 120:
	set(value):
		if _Checks.whole("client_rate", value, 1):
			client_rate = value
## The most that one ping or call of a client may take.
@export_range(64, 65535, 1, "suffix:bytes") var client_bytes := 1024:
	set(value):
		if _Checks.whole("client_bytes", value, 64, 0xFFFF):
			client_bytes = value

## How many malformed or forbidden things each connected peer has sent, by its id.
var dropped: Dictionary[int, int] = {}
## The size of all messages that it has sent, without Godot's own headers.
var bytes_sent := 0

var _link := _Link.new(self)


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == NOTIFICATION_ENTER_TREE:
		_link.enter()
	elif what == NOTIFICATION_EXIT_TREE:
		_link.exit()


func _get_configuration_warnings() -> PackedStringArray:
	for each in replications:
		if not (each and _PingTypes.is_type(each.type)):
			return ["Each of Replications needs a Type: Ping, or a script that extends it."]
	return []


@rpc("any_peer", "call_remote", "reliable")
func _take_reliably(data: Variant = null) -> void:
	_take(data)


@rpc("any_peer", "call_remote", "unreliable")
func _take(data: Variant = null) -> void:
	if _link.follow_the_game():
		_link.connection.receive(multiplayer.get_remote_sender_id(), data)
