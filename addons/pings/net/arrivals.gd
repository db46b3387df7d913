@tool
extends RefCounted
## Makes the pings that peers have sent, if the scene bears them out.

const _Host := preload("../runtime/host.gd")
const _LivePings := preload("../runtime/live_pings.gd")
const _PingFields := preload("../runtime/ping_fields.gd")
const _Places := preload("../runtime/places.gd")
const _Schema := preload("schema.gd")

var _schema: _Schema
var _host: _Host
# By sender, then by the sender's number.
var _live: Dictionary[int, Dictionary] = {}
var _stopping: Array[Ping] = []


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host


func close() -> void:
	_live.keys().map(cancel_from)


func count_from(sender: int) -> int:
	return _live.get(sender, {}).size()


func cancel_from(sender: int) -> void:
	for ping: Ping in _live.get(sender, {}).values():
		ping.cancel()
	_live.erase(sender)


## Returns why it was refused, or nothing.
func take(sender: int, entry: Dictionary) -> String:
	var ping: Ping = _live.get(sender, {}).get(entry.number)
	if entry.kind == "Emit":
		return "" if ping else _emit(sender, entry)
	if ping and entry.kind == "Move":
		var terms := _schema.replications[_schema.index_of[ping.get_script()]]
		var refusal := _check_client(
			sender, terms, ping.source, entry.merged({placed = ping._is_placed()})
		)
		if not refusal:
			ping.position = entry.position
			ping.radius = entry.radius
		return refusal
	# A ping and its stop may arrive together, although the sender heard a pulse in between.
	if ping and ping._admission == _host.live._admission and not ping.delay:
		_stopping.append(ping)
	elif ping:
		ping.cancel()
	return ""


func finish_stops() -> void:
	while _stopping:
		_stopping.pop_back().cancel()


func _emit(sender: int, entry: Dictionary) -> String:
	var terms := _schema.replications[entry.type]
	var source := _schema.node_at(entry.source)
	var refusal := _check_client(sender, terms, source, entry)
	if refusal:
		return refusal
	var ping: Ping = terms.type.new()
	for field: String in entry.changes:
		if not _schema.field_fits(entry.type, field, entry.changes[field]):
			return "the field %s has the wrong type" % field
		_PingFields.assign(ping, field, entry.changes[field])
	ping.radius = entry.radius
	ping.peer_id = entry.origin
	var where := _LivePings.Where.AT_POINT_2D if entry.is_2d else _LivePings.Where.AT_POINT_3D
	if _host.live.emit(
		ping, source, where if entry.placed else _LivePings.Where.NOWHERE, entry.position
	):
		var own: Dictionary = _live.get_or_add(sender, {})
		own[entry.number] = ping
		ping.ended.connect(_forget.bind(sender, entry.number), CONNECT_ONE_SHOT)
	return ""


func _forget(sender: int, number: int) -> void:
	_live.get(sender, {}).erase(number)


func _check_client(sender: int, terms: PingReplication, source: Node, entry: Dictionary) -> String:
	if not _schema.is_server:
		return ""
	if not (source and source.is_inside_tree() and source.get_multiplayer_authority() == sender):
		return "it has no authority over the source of its ping"
	if (entry.radius if entry.placed else INF) > terms.client_radius:
		return "its ping reaches further than the client_radius of %s" % terms.client_radius
	if entry.placed and _Places.has_place(source):
		if _Places.position_of(source).distance_to(entry.position) > terms.client_radius:
			return "its ping lies further from its source than %s" % terms.client_radius
	return ""
