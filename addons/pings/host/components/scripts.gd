@tool
extends RefCounted
## Carries calls to the Python components on nodes, outside the core, and acts on what they did.
##
## The other end is pings_py/bridge/components/service.py.

const _Calls := preload("../../net/calls.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Component := preload("../activation/component.gd")
const _GameFiles := preload("../../bridge/game_files.gd")
const _Emitting := preload("../timing/emitting.gd")
const _LastingPings := preload("lasting_pings.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Objects := preload("objects.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _Places := preload("../tables/places.gd")
const _PythonTypes := preload("python_types.gd")
const _SharedPings := preload("shared_pings.gd")
const _Wire := preload("../../bridge/wire.gd")

const _EFFECTS_ON_PINGS := ["type", "emit", "change", "watch", "cancel"]

var types := _PythonTypes.new()
## The nodes that have a Python object, by instance id.
var nodes: Dictionary[int, Node] = {}

var _wire: _Wire
var _live: _LivePings
var _emitting: _Emitting
var _clock: _Clock
var _pings := _SharedPings.new(types)
var _lasting := _LastingPings.new()
# What `find_type` has been asked for, which a restarted child must import again.
var _types_found: Dictionary[Dictionary, bool] = {}
# The node whose Python object is being made.
var _newcomer := 0
# The time of the last call, if there has been one.
var _last_time := NAN
# Whether Python has a live ping's list or dictionary, which it can change without telling.
var _may_edit := false
# The effects of the reply that is being acted on. Each is emptied as its turn comes.
var _effects := []
var _has_workers := false
var _restarts_seen := 0


func _init(wire: _Wire, live: _LivePings, emitting: _Emitting, clock: _Clock) -> void:
	_wire = wire
	_live = live
	_emitting = emitting
	_clock = clock
	_pings.watched_one_ended.connect(_tell_watchers)
	_live.emitted.connect(_lasting.inherit)


## Makes the node's Python object, which then asks for its handlers.
func create(node: Node) -> void:
	_catch_up()
	var fields := _file_fields(node.file, node.python_class)
	var body: Node = node._body()
	fields.properties = node.properties
	fields.body = _Objects.describe(body)
	fields.rules = node._component.row()
	nodes[node.get_instance_id()] = node
	_Objects.describe_all(node.properties, fields.get_or_add("objects", []))
	var outer := _newcomer
	_newcomer = node.get_instance_id()
	_call("create", _about(node).merged(fields))
	_newcomer = outer


## Tells the Python object which object its node belongs to now.
func rehome(node: Node) -> void:
	if nodes.has(node.get_instance_id()):
		_wire.queue(
			"script.rehome", {key = node.get_instance_id(), body = _Objects.describe(node._body())}
		)


func remove(node: Node) -> void:
	if nodes.erase(node.get_instance_id()):
		_wire.queue("script.remove", {key = node.get_instance_id()})


func find_type(file: String, name: String) -> Script:
	var key: Variant = _call("declare", _file_fields(file, name))
	if key:
		_types_found[_file_fields(file, name)] = true
	return types.of_key(key) if key else null


## The Python type with this key or bare name, among the files that are imported; or null.
func imported_type(key: String) -> Script:
	if is_nan(_last_time):
		return null
	var found: Variant = _call("find_type", {name = key})
	return types.of_key(found) if found else null


func deliver(node: Node, handler: int, ping: Ping, locality: PingLocality) -> Ping.Response:
	var id := ping._id
	_catch_up()
	if ping._id != id:  # It has gone with the child, or Python has cancelled it.
		return Ping.Response.NONE
	var fields := _about(node)
	fields.handler = handler
	fields.ping = _pings.hand_over(ping)
	var forwarder := _Objects.describe(locality.forwarded_by)
	fields.locality = [locality.distance_squared, locality.attenuation, forwarder, locality.origin]
	var response: Variant = _call("deliver", fields)
	return response if response else Ping.Response.NONE


## Runs a remote call. Returns false if the method doesn't take those arguments.
func answer(node: Node, method: StringName, arguments: Array) -> bool:
	var fields := {method = method, arguments = arguments, caller = node.remote_caller}
	_Objects.describe_all(arguments, fields.get_or_add("objects", []))
	return _call("answer", _about(node).merged(fields)) != false


## Gives Python these components' flags, and runs the callbacks of the [param wanted] ones.
func tick(components: Array[_Component], wanted: int, dt: float) -> void:
	var keys := PackedInt64Array()
	var flags := PackedInt32Array()
	var positions := PackedVector3Array()
	for component in components:
		if component.is_in_tree or not wanted and component.is_registered:
			keys.append(component.node.get_instance_id())
			flags.append(component.flags)
			positions.append(_position_of(component.node))
	if not keys.is_empty():
		_pings.stir_all()
		_call("tick", {keys = keys, flags = flags, positions = positions, wanted = wanted, dt = dt})


## Lets Python hear of ended pings, and takes in what it has done between calls.
func settle() -> void:
	_recover()
	if _has_workers or _may_edit or _pings.has_ended_ones():
		_call("settle", {})


## For a ping that has ended with its signals blocked. No callback of Python's runs either.
func end_in_silence(ping: Ping) -> void:
	_pings.end_in_silence(ping)
	_lasting.remove(ping)


func close() -> void:
	_pings.clear()
	_lasting.clear()
	nodes.clear()


# A signal's receiver can call Python, which takes what it did to pings after that signal for done.
func _catch_up() -> void:
	if not _effects.is_empty():
		var effects := _effects
		_effects = []
		for effect: Array in effects:
			if effect and effect[0] in _EFFECTS_ON_PINGS:
				_act_on(effect)
	_recover()


# A restarted child has the core's state, but none of the game's Python objects.
func _recover() -> void:
	if _restarts_seen == _wire.restarts():
		return
	var restarts := _wire.restarts()
	_restarts_seen = restarts
	_pings.clear()
	_live.cancel_all(_lasting.of_nodes(nodes))
	for fields: Dictionary in _types_found.keys():
		_call("declare", fields.duplicate())
	var components: Array[_Component] = []
	for key: int in nodes.keys():
		if nodes.has(key):
			components.append(nodes[key]._component)
			create(nodes[key])
		if restarts != _wire.restarts():
			# Making this one has ended the child again, so the others go on without it.
			nodes.erase(key)
			_recover()
			return
	tick(components, 0, 0.0)


func _tell_watchers(watchers: Array) -> void:
	var keys := PackedInt64Array(watchers.filter(func(key: int) -> bool: return nodes.has(key)))
	var positions := PackedVector3Array()
	for key in keys:
		positions.append(_position_of(nodes[key]))
	_call("locate", {keys = keys, positions = positions})


func _call(name: String, fields: Dictionary) -> Variant:
	_catch_up()
	fields.time = _clock.seconds()
	if fields.time != _last_time:
		_last_time = fields.time
		_pings.stir_all()
	_pings.add_news_to(fields)
	var reply: Variant = _wire.ask("script." + name, fields)
	if reply == null:
		return null
	_may_edit = reply.has("may_edit")
	_effects = reply.effects
	for effect: Array in reply.effects:
		if effect:
			_act_on(effect)
	_effects = []
	if reply.has("moved"):
		for index: int in reply.moved.size():
			_on_move(reply.moved[index], reply.positions[index])
	return reply.result


func _act_on(effect: Array) -> void:
	var arguments: Array = _Objects.resolved(effect)
	effect.clear()
	callv("_on_" + arguments.pop_front(), arguments)


func _on_error(text: String) -> void:
	push_error("Pings: " + text)


func _on_type(key: String, name: String, bases: Array, defaults: Dictionary) -> void:
	types.declare(key, name, bases, defaults)


# [param first] is the index of the first handler that has the same method.
func _on_handler(
	key: int, index: int, first: int, type: String, options: Dictionary, threaded: bool
) -> void:
	_has_workers = _has_workers or threaded
	if nodes.has(key) and types.of_key(type):
		nodes[key]._handle(index, first, types.of_key(type), options)


func _on_remote(key: int, method: StringName, callers: int) -> void:
	if nodes.has(key):
		nodes[key]._allow_remote(method, callers)


func _on_call(key: int, to: int, method: StringName, arguments: Array) -> void:
	if nodes.has(key):
		_Calls.send(nodes[key], to, method, arguments)


func _on_rules(key: int, conditions: int, ignores_ai: int, pre_physics: int) -> void:
	if nodes.has(key):
		for slot in _Component.SLOT_COUNT:
			nodes[key].set_update(slot, conditions >> 8 * slot & 0xFF, not ignores_ai >> slot & 1)
		nodes[key].pre_physics = pre_physics


func _on_move(key: int, position: Vector3) -> void:
	var body: Node = nodes[key]._body() if nodes.has(key) else null
	if _Places.has_place(body) and body.is_inside_tree():
		body.global_position = position if body is Node3D else Vector2(position.x, position.y)


func _on_signal(key: int, name: StringName, arguments: Array) -> void:
	if nodes.has(key):
		nodes[key]._signal(name, arguments)


func _on_emit(
	key: int, ping_key: int, type: String, fields: Dictionary, placed: bool, at_source: bool
) -> void:
	var ping: Ping = types.of_key(type).new() if types.of_key(type) else null
	var body: Node = nodes[key]._body() if nodes.has(key) else null
	if ping:
		for field: String in fields:
			_PingFields.assign(ping, field, fields[field])
		if at_source and body:
			ping.position = _position_of(nodes[key])
		var where := _LivePings.Where.AT_POINT_3D
		if body is CanvasItem or not placed:
			where = _LivePings.Where.AT_POINT_2D if placed else _LivePings.Where.NOWHERE
		ping = _emitting.emit(ping, body, where, ping.position if placed else null)
	_pings.adopt(ping_key, ping, fields)
	if ping and ping.is_live and (ping.duration == INF or key == _newcomer):
		_lasting.add(ping, key)


func _on_change(ping_key: int, fields: Dictionary) -> void:
	_pings.change(ping_key, fields)


func _on_watch(ping_key: int, key: int) -> void:
	_pings.watch(ping_key, key)


func _on_cancel(ping_key: int) -> void:
	_pings.cancel(ping_key)


func _about(node: Node) -> Dictionary:
	return {key = node.get_instance_id(), position = _position_of(node)}


static func _position_of(node: Node) -> Vector3:
	var body: Node = node._body()
	var has_place := _Places.has_place(body) and body.is_inside_tree()
	return _Places.position_of(body) if has_place else Vector3.ZERO


static func _file_fields(file: String, name: String) -> Dictionary:
	var path := ResourceUID.ensure_path(file)
	return {root = _GameFiles.root(), path = path.trim_prefix("res://"), name = name}
