@tool
extends RefCounted
## Gathers what has happened to this machine's replicated pings.

const _Checks := preload("../protocol/checks.gd")
const _Constants := preload("../protocol/constants.gd")
const _Facts := preload("facts.gd")
const _Host := preload("../host/host.gd")
const _Keys := preload("../saves/keys.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Places := preload("../host/tables/places.gd")
const _TreeWatch := preload("tree_watch.gd")

var _facts: _Facts
var _host: _Host
# By id: each live ping, with its place and its source's path in the tree as last reported.
var _live: Dictionary[int, Dictionary] = {}
# The rows of new pings, which are finished at the step: a game may set fields after the emit.
var _emitted: Array[Dictionary] = []
var _ended: Array[Array] = []
var _tree := _TreeWatch.new()
var _is_restoring := false


func _init(facts: _Facts, host: _Host) -> void:
	_facts = facts
	_host = host
	host.live.announces = true
	host.live.emitted.connect(_on_emitted)
	host.live.cancelling.connect(_on_cancelling)
	host.restoring.connect(_on_restoring)
	host.restored.connect(_on_restored)


func close() -> void:
	_host.live.announces = false
	_host.live.emitted.disconnect(_on_emitted)


func announce_live_pings() -> void:
	for ping: Ping in _host.live.table.pings():
		_on_emitted(ping, true)


## Reports the end of a ping that stays here for its first pulse, which a pause may put off.
func cut_short(ping: Ping) -> void:
	_end(_LivePings.id_of(ping), "cancelled", true)


## Empty if there is nothing to send, and nothing that a peer could come near.
func take_news() -> Dictionary:
	var moved := []
	var repathed := []
	var checks_paths := _tree.take_change()
	for id: int in _live.keys():
		var reported := _live[id]
		var ping: Ping = reported.ping
		if _LivePings.id_of(ping) != id:
			var how := "claimed" if ping.acknowledgements.any(_is_claim) else "finished"
			_end(id, how, _has_pulsed(ping))
			continue
		if ping.position != reported.position or ping.radius != reported.radius:
			reported.position = ping.position
			reported.radius = ping.radius
			moved.append([_number_of(id), ping.position, _Checks.as_radius(ping.radius)])
		if checks_paths and _path_in_tree(ping.source) != reported.path:
			reported.path = _path_in_tree(ping.source)
			repathed.append([_number_of(id), _facts.path_of(ping.source)])
	if not (_live or _emitted or _ended):
		return {}
	var news := {emitted = _emitted.filter(_finish_row), moved = moved, repathed = repathed}
	news.merge({ended = _ended, observers = _observers()})
	_emitted = []
	_ended = []
	return news


func _on_emitted(ping: Ping, is_old: bool) -> void:
	var index: int = _facts.index_of.get(ping.get_script(), -1)
	if index < 0:
		return
	var source := ping.source as Node
	var is_own := _Facts.is_in_tree(source) and source.get_multiplayer_authority() == _facts.own_id
	var from_clients: bool = _facts.replications[index].from_clients
	if [from_clients, is_own, ping.peer_id != 0] not in _facts.terms.sent_pings:
		return
	var id := _LivePings.id_of(ping)
	_live[id] = {ping = ping, position = ping.position, radius = ping.radius}
	_live[id].path = _path_in_tree(source)
	var row := {number = _number_of(id), type = index, source = _facts.path_of(source)}
	_emitted.append(row.merged({is_old = is_old and _host.live.is_admitted(ping), ping = ping}))


func _on_cancelling(id: int, ping: Ping) -> void:
	_end(id, "replaced" if _is_restoring else "cancelled", _has_pulsed(ping))


func _end(id: int, how: String, has_pulsed: bool) -> void:
	if _live.has(id):
		_ended.append([_number_of(id), how, _live[id].ping.duration == INF, has_pulsed])
		_live.erase(id)


func _has_pulsed(ping: Ping) -> bool:
	return _host.live.is_admitted(ping) and ping.start_time <= _host.clock.seconds()


func _on_restoring() -> void:
	_is_restoring = true


func _on_restored(seconds: float) -> void:
	_is_restoring = false
	_facts.clock_shift += seconds


# Returns false, after an error, if the ping can't be sent.
func _finish_row(row: Dictionary) -> bool:
	var ping: Ping = row.ping
	row.erase(&"ping")
	row.origin = ping.peer_id
	row.placed = _LivePings.is_placed(ping)
	row.is_2d = _LivePings.is_2d(ping)
	row.position = ping.position
	row.radius = _Checks.as_radius(ping.radius)
	row.fields = _facts.values_of(ping)
	row.space = _Places.space_of(ping.source, row.is_2d)
	row.start = ping.start_time - _facts.clock_shift
	var trouble := _Keys.collect(row.fields, {})
	if trouble:
		_Checks.fail("%s can't be sent: %s." % [_host.types.known_name(ping.get_script()), trouble])
	return not trouble


func _observers() -> Dictionary:
	var by_peer := {}
	var observers := _host.tables.registries.Observers
	for entry: RefCounted in observers.registered() if _facts.is_server else []:
		var node: Node = entry.node
		if node.enabled:
			var space := _Places.space_of(node, node is CanvasItem)
			var region := [space, _Places.position_of(node), node.radius]
			by_peer.get_or_add(node.get_multiplayer_authority(), []).append(region)
	return by_peer


# Godot keeps this path at hand, unlike that from the multiplayer root.
static func _path_in_tree(source: Object) -> NodePath:
	return source.get_path() if _Facts.is_in_tree(source) else NodePath()


static func _number_of(id: int) -> int:
	return id >> _Constants.INDEX_BITS & 0xFFFFFFFF


static func _is_claim(entry: PingAcknowledgement) -> bool:
	return entry.response == Ping.Response.CLAIM
