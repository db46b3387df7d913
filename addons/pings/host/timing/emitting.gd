@tool
extends RefCounted
## The one way to emit: checks a ping, copies it if it is a preset, places it and makes it live.

const _Checks := preload("../../protocol/checks.gd")
const _EmitColumns := preload("emit_columns.gd")
const _LivePings := preload("live_pings.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Places := preload("../tables/places.gd")
const _Presets := preload("presets.gd")
const _Refusals := preload("refusals.gd")
const _Where := _LivePings.Where

const FAILED_TO_PLACE := -1

var presets := _Presets.new()
var refusals: _Refusals
var live: _LivePings

# Members of `live`, which each emit would otherwise look up.
var _by_id: Dictionary[int, Variant]
var _emits: _EmitColumns
# The most pings that may be live.
var _limit: int


func _init(live_pings: _LivePings, types: _PingTypes, most: int) -> void:
	live = live_pings
	_by_id = live.by_id
	_emits = live.emits
	_limit = most
	refusals = _Refusals.new(types, _by_id, most)


## Returns the live ping, or null after an error. Safe on any thread. [param at] is the point, or
## for AT_SOURCE a node to take the position from instead of the source.
func emit(ping: Ping, source: Object, where: int, at: Variant = null) -> Ping:
	# A call costs as much as these tests, which most pings pass.
	if ping == null or ping.is_live or ping.is_local_to_scene() or not ping.get_path().is_empty():
		ping = prepare(ping)
		if ping == null:
			return null
	if not Thread.is_main_thread():
		return _emit_from_thread(ping, source, where, at)
	if _by_id.size() >= _limit:
		refusals.refuse(ping, live.echo_of(ping))
		return null
	if where == _Where.AT_SOURCE:
		where = place_at(ping, at if at else source)
		if where == FAILED_TO_PLACE:
			return null
	elif at != null:
		ping.position = at
	live.begin(ping, source, where, _emits)
	if live.announces:
		live.emitted.emit(ping, false)
	return ping


## The ping itself, or a copy if it is a preset. Null, after an error, if it can't be emitted.
func prepare(ping: Ping) -> Ping:
	if ping == null:
		_Checks.fail("ping must be a Ping, not null.")
		return null
	if ping.is_live:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("ping %s is still live; emit a new one, or cancel it first." % type)
		return null
	if ping.resource_path.is_empty() and not ping.resource_local_to_scene:
		return ping
	return presets.copy(ping)


## Moves the ping to the object, if that has a place. Returns a Where, or FAILED_TO_PLACE.
static func place_at(ping: Ping, object: Object) -> int:
	var node_3d := object as Node3D
	if not (node_3d or _Places.has_place(object)):
		return _Where.AT_SOURCE
	var node: Node = object
	if not node.is_inside_tree():
		_Checks.fail("source %s is not in the tree, so it has no place." % node.name)
		return FAILED_TO_PLACE
	var position := node_3d.global_position if node_3d else _Places.position_of(node)
	if not position.is_finite():
		_Checks.point("the position of source %s" % node.name, position)
		return FAILED_TO_PLACE
	ping.position = position
	return _Where.AT_POINT_3D if node_3d else _Where.AT_POINT_2D


## Gives the pings from other threads their places and ids.
func take_in_threads() -> void:
	var waiting := live.from_threads.take()
	for ping in waiting:
		if _LivePings.is_waiting(ping):
			_take_in(ping, waiting[ping])


# A node's position can be read only on the main thread, so the ping waits with the node's id.
func _emit_from_thread(ping: Ping, source: Object, where: int, at: Variant) -> Ping:
	var node_id := 0
	if at is Vector3:
		ping.position = at
	elif where == _Where.AT_SOURCE and _Places.has_place(at if at else source):
		node_id = (at if at else source).get_instance_id()
	var make_ready := live.begin_waiting.bind(ping, source, where)
	if live.from_threads.add(ping, node_id, _limit - _by_id.size(), make_ready):
		return ping
	refusals.refuse.call_deferred(ping, 0)
	return null


func _take_in(ping: Ping, node_id: int) -> void:
	var node := instance_from_id(node_id)
	var where: int = _Where.AT_SOURCE if _LivePings.is_placed(ping) else _Where.NOWHERE
	if node:
		where = place_at(ping, node)
	elif node_id:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("the source of %s was freed before its position was read; use emit_at." % type)
		where = FAILED_TO_PLACE
	if where == FAILED_TO_PLACE:
		live.cancel(ping)
		return
	var is_source_freed := _LivePings.source_id_of(ping) != 0 and ping.source == null
	live.begin(ping, ping.source, where, _emits)
	if is_source_freed:
		_emits.put_freed_source()
	if live.announces:
		live.emitted.emit(ping, false)
