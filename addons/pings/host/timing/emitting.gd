@tool
extends RefCounted
## The one way to emit: checks a ping, copies it if it is a preset, places it and makes it live.

const _Checks := preload("../../protocol/checks.gd")
const _EmitColumns := preload("emit_columns.gd")
const _LivePings := preload("live_pings.gd")
const _NativeLibrary := preload("../../bridge/native_library.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Places := preload("../tables/places.gd")
const _Pool := preload("pool.gd")
const _Presets := preload("presets.gd")
const _Refusals := preload("refusals.gd")
const _Where := _LivePings.Where

const FAILED_TO_PLACE := -1

var presets := _Presets.new()
var refusals: _Refusals
var live: _LivePings
## The most pings that may be live.
var limit: int


func _init(live_pings: _LivePings, types: _PingTypes, most: int) -> void:
	live = live_pings
	limit = most
	refusals = _Refusals.new(types, live.table, most)


## What native/emit.c has in place of [method emit], or that itself where the library can't reach
## a script's variables. It keeps this alive.
func native_emit() -> Callable:
	var indices := {}
	var scripts := {ping = Ping, emitting = get_script(), live = _LivePings, emits = _EmitColumns}
	scripts.merge({table = live.table.get_script(), presets = _Presets, pool = _Pool})
	for title: String in scripts:
		var index := 0
		for property: Dictionary in scripts[title].get_script_property_list():
			if not property.usage & PROPERTY_USAGE_CATEGORY:  # An export group takes a place too.
				indices["%s.%s" % [title, property.name]] = index
				index += 1
		indices[title + ".end"] = index
	var made: Variant = ClassDB.class_call_static(
		_NativeLibrary.CLASS, &"emit_callable", self, indices
	)
	presets.makes_pools = made != null
	return made if made != null else emit


## Returns the live ping, or null after an error. Safe on any thread. [param at] is the point; or,
## with AT_SOURCE, the emitter node whose preset this is and whose position it takes; or null.
func emit(ping: Ping, source: Object, where: int, at: Variant = null) -> Ping:
	ping = presets.copy(ping) if at is Node else prepare(ping)
	return emit_prepared(ping, source, where, at) if ping else null


func emit_prepared(ping: Ping, source: Object, where: int, at: Variant) -> Ping:
	if not Thread.is_main_thread():
		return _emit_from_thread(ping, source, where, at)
	if live.table.count >= limit:
		_refuse(ping, live.echo_of(ping))
		return null
	if where == _Where.AT_SOURCE:
		where = place_at(ping, at if at else source)
		if where == FAILED_TO_PLACE:
			return null
	elif at != null:
		ping.position = at
	live.begin(ping, source, where, live.emits)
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
	if live.from_threads.add(ping, node_id, limit - live.table.count, make_ready):
		live.has_news = true
		return ping
	_refuse.call_deferred(ping, 0)
	return null


func _refuse(ping: Ping, echo: int) -> void:
	refusals.refuse(ping, echo)
	live.has_news = true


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
	live.begin(ping, ping.source, where, live.emits)
	if is_source_freed:
		live.emits.put_freed_source()
