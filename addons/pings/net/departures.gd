@tool
extends RefCounted
## Gathers what has happened to this machine's replicated pings.

const _Checks := preload("../runtime/checks.gd")
const _Host := preload("../runtime/host.gd")
const _Keys := preload("../saves/keys.gd")
const _Places := preload("../runtime/places.gd")
const _Registry := preload("../runtime/registry.gd")
const _Schema := preload("schema.gd")

var _schema: _Schema
var _host: _Host
# By id: the ping, and the position and radius that were last reported.
var _live: Dictionary[int, Array] = {}
# Read at the step, since a game may set a ping's fields after the emit. Each has the ping's id, the
# ping, its source's path and whether it began before the connection.
var _emitted: Array[Array] = []
var _ended: Array[Array] = []


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host
	host.live.announces = true
	host.live.emitted.connect(_on_emitted)
	host.live.cancelling.connect(_on_ended.bind(true))
	announce_again()


func close() -> void:
	_host.live.announces = false
	_host.live.emitted.disconnect(_on_emitted)


func announce_again() -> void:
	for ping: Ping in _host.live.by_id.values():
		_on_emitted(ping, true)


## Empty if there is nothing to send, and nothing that a peer could come near.
func take_news() -> Dictionary:
	var moved := []
	for id: int in _live.keys():
		var ping: Ping = _live[id][0]
		if ping._id != id:
			_on_ended(id, ping, ping.duration == INF or ping.acknowledgements.any(_is_claim))
		elif ping.position != _live[id][1] or ping.radius != _live[id][2]:
			_live[id] = [ping, ping.position, ping.radius]
			moved.append([_number_of(id), ping.position, _Checks.as_radius(ping.radius)])
	if not (_live or _emitted or _ended):
		return {}
	var emitted := _emitted.map(_describe).filter(func(row: Dictionary) -> bool: return row != {})
	var news := {emitted = emitted, moved = moved, ended = _ended}
	_emitted = []
	_ended = []
	return news.merged({time = _host.clock.seconds(), observers = _observers()})


func _on_emitted(ping: Ping, is_old: bool) -> void:
	var index: int = _schema.index_of.get(ping.get_script(), -1)
	if index < 0:
		return
	var source := ping.source as Node
	var is_mine := source and source.is_inside_tree() and source.is_multiplayer_authority()
	if (
		_schema.is_server
		or is_mine and not ping.peer_id and _schema.replications[index].from_clients
	):
		_live[ping._id] = [ping, ping.position, ping.radius]
		_emitted.append([ping._id, ping, _schema.path_of(source), is_old])


func _on_ended(id: int, ping: Ping, was_cut_short: bool) -> void:
	if _live.erase(id):
		var is_admitted := ping._admission != _host.live._admission
		var has_pulsed := is_admitted and ping.start_time <= _host.clock.seconds()
		_ended.append([_number_of(id), was_cut_short, has_pulsed])


func _describe(emit: Array) -> Dictionary:
	var ping: Ping = emit[1]
	var fields := _schema.values_of(ping)
	var trouble := _Keys.collect(fields, {})
	if trouble:
		_Checks.fail("%s can't be sent: %s." % [_host.types.known_name(ping.get_script()), trouble])
		return {}
	return {
		number = _number_of(emit[0]),
		type = _schema.index_of[ping.get_script()],
		origin = ping.peer_id,
		placed = ping._is_placed(),
		is_2d = ping._is_2d(),
		position = ping.position,
		radius = _Checks.as_radius(ping.radius),
		source = emit[2],
		fields = fields,
		space = _Places.space_of(ping.source, ping._is_2d()),
		start = ping.start_time,
		is_old = emit[3],
	}


func _observers() -> Dictionary:
	var by_peer := {}
	for entry: RefCounted in _host.observers.entries if _schema.is_server else []:
		var node: Node = entry.owner() if entry and entry.is_registered else null
		if node and node.enabled:
			var space := _Places.space_of(node, node is CanvasItem)
			var region := [space, _Places.position_of(node), node.radius]
			by_peer.get_or_add(node.get_multiplayer_authority(), []).append(region)
	return by_peer


static func _number_of(id: int) -> int:
	return id >> _Registry.SLOT_BITS & 0xFFFFFFFF


static func _is_claim(entry: PingAcknowledgement) -> bool:
	return entry.response == Ping.Response.CLAIM
