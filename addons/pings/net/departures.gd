@tool
extends RefCounted
## Gathers what has happened to this machine's replicated pings.

const _Checks := preload("../protocol/checks.gd")
const _Constants := preload("../protocol/constants.gd")
const _Host := preload("../host/host.gd")
const _Keys := preload("../saves/keys.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Places := preload("../host/tables/places.gd")
const _Schema := preload("schema.gd")
const _TreeWatch := preload("tree_watch.gd")


## A live ping, as it was last reported.
class _Reported:
	var ping: Ping
	var position: Vector3
	var radius: float
	var source_path: NodePath


var _schema: _Schema
var _host: _Host
var _live: Dictionary[int, _Reported] = {}
# Read at the step, since a game may set a ping's fields after the emit. Each has the ping's id, the
# ping, its source's path and whether a step had admitted it before it was announced.
var _emitted: Array[Array] = []
var _ended: Array[Array] = []
var _tree := _TreeWatch.new()
var _is_restoring := false
# How far loads have moved the clock. The times in the news run on as if they hadn't.
var _clock_shift := 0.0


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host
	host.live.announces = true
	host.live.emitted.connect(_on_emitted)
	host.live.cancelling.connect(_on_cancelling)
	host.restoring.connect(_on_restoring)
	host.restored.connect(_on_restored)
	announce_again()


func close() -> void:
	_host.live.announces = false
	_host.live.emitted.disconnect(_on_emitted)


func announce_again() -> void:
	for ping: Ping in _host.live.by_id.values():
		_on_emitted(ping, true)


## Reports the end of a ping that stays here for its first pulse, which a pause may put off.
func cut_short(ping: Ping) -> void:
	_end(ping._id, true, true)


## Empty if there is nothing to send, and nothing that a peer could come near.
func take_news() -> Dictionary:
	var moved := []
	var repathed := []
	var checks_paths := _tree.take_change()
	for id: int in _live.keys():
		var reported := _live[id]
		var ping := reported.ping
		if ping._id != id:
			_end(
				id, ping.duration == INF or ping.acknowledgements.any(_is_claim), _has_pulsed(ping)
			)
			continue
		if ping.position != reported.position or ping.radius != reported.radius:
			reported.position = ping.position
			reported.radius = ping.radius
			moved.append([_number_of(id), ping.position, _Checks.as_radius(ping.radius)])
		if checks_paths and _path_in_tree(ping.source) != reported.source_path:
			reported.source_path = _path_in_tree(ping.source)
			repathed.append([_number_of(id), _schema.path_of(ping.source)])
	if not (_live or _emitted or _ended):
		return {}
	var emitted := _emitted.map(_describe).filter(func(row: Dictionary) -> bool: return row != {})
	var news := {emitted = emitted, moved = moved, repathed = repathed, ended = _ended}
	_emitted = []
	_ended = []
	return news.merged({time = _host.clock.seconds() - _clock_shift, observers = _observers()})


func _on_emitted(ping: Ping, is_old: bool) -> void:
	var index: int = _schema.index_of.get(ping.get_script(), -1)
	if index < 0:
		return
	var source := ping.source as Node
	var is_mine := (
		source and source.is_inside_tree() and source.get_multiplayer_authority() == _schema.own_id
	)
	if (
		_schema.is_server
		or is_mine and not ping.peer_id and _schema.replications[index].from_clients
	):
		var reported := _Reported.new()
		reported.ping = ping
		reported.position = ping.position
		reported.radius = ping.radius
		reported.source_path = _path_in_tree(source)
		_live[ping._id] = reported
		_emitted.append([ping._id, ping, _schema.path_of(source), is_old and _is_admitted(ping)])


func _on_cancelling(id: int, ping: Ping) -> void:
	_end(id, true, _has_pulsed(ping) and not _is_restoring)


func _end(id: int, was_cut_short: bool, has_pulsed: bool) -> void:
	if _live.erase(id):
		_ended.append([_number_of(id), was_cut_short, has_pulsed])


func _is_admitted(ping: Ping) -> bool:
	return ping._admission != _host.live._admission


func _has_pulsed(ping: Ping) -> bool:
	return _is_admitted(ping) and ping.start_time <= _host.clock.seconds()


func _on_restoring() -> void:
	_is_restoring = true


func _on_restored(seconds: float) -> void:
	_is_restoring = false
	_clock_shift += seconds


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
		placed = _LivePings.is_placed(ping),
		is_2d = _LivePings.is_2d(ping),
		position = ping.position,
		radius = _Checks.as_radius(ping.radius),
		source = emit[2],
		fields = fields,
		space = _Places.space_of(ping.source, _LivePings.is_2d(ping)),
		start = ping.start_time - _clock_shift,
		is_old = emit[3],
	}


func _observers() -> Dictionary:
	var by_peer := {}
	var observers := _host.tables.registries.Observers
	for entry: RefCounted in observers.registered() if _schema.is_server else []:
		var node: Node = entry.node
		if node.enabled:
			var space := _Places.space_of(node, node is CanvasItem)
			var region := [space, _Places.position_of(node), node.radius]
			by_peer.get_or_add(node.get_multiplayer_authority(), []).append(region)
	return by_peer


# Godot keeps this path at hand, unlike that from the multiplayer root.
static func _path_in_tree(source: Object) -> NodePath:
	return source.get_path() if source is Node and source.is_inside_tree() else NodePath()


static func _number_of(id: int) -> int:
	return id >> _Constants.INDEX_BITS & 0xFFFFFFFF


static func _is_claim(entry: PingAcknowledgement) -> bool:
	return entry.response == Ping.Response.CLAIM
