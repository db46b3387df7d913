@tool
extends RefCounted
## Carries calls to the Python components on nodes, outside the core, and acts on what they did.
##
## The other end is pings_py/scripts/service.py.

const _Calls := preload("../net/calls.gd")
const _Checks := preload("../runtime/checks.gd")
const _Clock := preload("../runtime/clock.gd")
const _Component := preload("../runtime/component.gd")
const _GameFiles := preload("../bridge/game_files.gd")
const _LivePings := preload("../runtime/live_pings.gd")
const _PingFields := preload("../runtime/ping_fields.gd")
const _PingTypes := preload("../runtime/ping_types.gd")
const _Places := preload("../runtime/places.gd")
const _PythonTypes := preload("python_types.gd")
const _Wire := preload("../bridge/wire.gd")

var types := _PythonTypes.new()
## The nodes that have a Python object, by instance id.
var nodes: Dictionary[int, Node] = {}

var _wire: _Wire
var _live: _LivePings
var _clock: _Clock
# The live pings that Python holds. Its own have the negative keys that it gave them.
var _pings: Dictionary[int, Ping] = {}
var _keys: Dictionary[Ping, int] = {}
var _ended := PackedInt64Array()
var _has_workers := false
var _restarts_seen := 0


func _init(wire: _Wire, live: _LivePings, clock: _Clock) -> void:
	_wire = wire
	_live = live
	_clock = clock


## Makes the node's Python object, which then asks for its handlers.
func create(node: Node) -> void:
	_recover()
	var fields := _file_fields(node.file, node.python_class)
	var body: Node = node._body()
	fields.properties = node.properties
	fields.body = _describe(body)
	fields.rules = node._component.row()
	nodes[node.get_instance_id()] = node
	_call("create", _about(node).merged(fields))


## Tells the Python object which object its node belongs to now.
func rehome(node: Node) -> void:
	if nodes.has(node.get_instance_id()):
		_wire.queue("script.rehome", {key = node.get_instance_id(), body = _describe(node._body())})


func remove(node: Node) -> void:
	if nodes.erase(node.get_instance_id()):
		_wire.queue("script.remove", {key = node.get_instance_id()})


func find_type(file: String, name: String) -> Script:
	return types.named(name) if _call("declare", _file_fields(file, name)) else null


func deliver(node: Node, handler: int, ping: Ping, locality: PingLocality) -> Ping.Response:
	_recover()
	var fields := _about(node)
	fields.handler = handler
	fields.ping = _key_of(ping)
	fields.lineage = _PingTypes.lineage_names(ping.get_script())
	fields.built_in = _PingFields.built_in(ping)
	fields.built_in.peer_id = ping.peer_id
	fields.own = _PingFields.own(ping)
	fields.emission = [_describe(ping.source), ping.start_time, ping._is_placed()]
	var forwarder := _describe(locality.forwarded_by)
	fields.locality = [locality.distance_squared, locality.attenuation, forwarder, locality.origin]
	var response: Variant = _call("deliver", fields)
	return response if response else Ping.Response.NONE


## Runs a remote call. Returns false if the method doesn't take those arguments.
func answer(node: Node, method: StringName, arguments: Array) -> bool:
	var fields := {method = method, arguments = arguments, caller = node.remote_caller}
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
		_call("tick", {keys = keys, flags = flags, positions = positions, wanted = wanted, dt = dt})


## Lets Python hear of ended pings, and hands over what its threads have done.
func settle() -> void:
	_recover()
	if _has_workers or not _ended.is_empty():
		_call("settle", {})


func close() -> void:
	_pings.clear()
	_keys.clear()
	nodes.clear()


# A restarted child has the core's state, but none of the game's Python objects.
func _recover() -> void:
	if _restarts_seen == _wire.restarts():
		return
	_restarts_seen = _wire.restarts()
	for ping in _keys:
		ping.ended.disconnect(_let_go)
	_pings.clear()
	_keys.clear()
	_ended.clear()
	var components: Array[_Component] = []
	for key: int in nodes.keys():
		if nodes.has(key):
			components.append(nodes[key]._component)
			create(nodes[key])
	tick(components, 0, 0.0)


func _call(name: String, fields: Dictionary) -> Variant:
	_recover()
	fields.time = _clock.seconds()
	if not _ended.is_empty():
		fields.ended = _ended
		_ended = PackedInt64Array()
	var reply: Variant = _wire.ask("script." + name, fields)
	if reply == null:
		return null
	for effect: Array in reply.effects:
		callv("_on_" + effect[0], _with_objects(effect.slice(1)))
	if reply.has("moved"):
		for index: int in reply.moved.size():
			_on_move(reply.moved[index], reply.positions[index])
	return reply.result


func _on_error(text: String) -> void:
	push_error("Pings: " + text)


func _on_type(name: String, base: String, defaults: Dictionary) -> void:
	types.declare(name, base, defaults)


func _on_handler(key: int, index: int, type: String, options: Dictionary, threaded: bool) -> void:
	_has_workers = _has_workers or threaded
	if nodes.has(key) and types.named(type):
		nodes[key]._handle(index, types.named(type), options)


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


func _on_emit(key: int, ping_key: int, type: String, fields: Dictionary, placed: bool) -> void:
	var ping: Ping = types.named(type).new() if types.named(type) else null
	var body: Node = nodes[key]._body() if nodes.has(key) else null
	if ping:
		_on_fields(ping, fields)
		var where := _LivePings.Where.AT_POINT_3D
		if body is CanvasItem or not placed:
			where = _LivePings.Where.AT_POINT_2D if placed else _LivePings.Where.NOWHERE
		ping = _live.emit(ping, body, where, ping.position if placed else null)
	if ping:
		_hold(ping, ping_key)
	else:
		_ended.append(ping_key)


func _on_change(ping_key: int, fields: Dictionary) -> void:
	if _pings.has(ping_key):
		_on_fields(_pings[ping_key], fields)


func _on_cancel(ping_key: int) -> void:
	if _pings.has(ping_key):
		_pings[ping_key].cancel()


func _on_fields(ping: Ping, fields: Dictionary) -> void:
	for field: String in fields:
		_PingFields.assign(ping, field, fields[field])


func _key_of(ping: Ping) -> int:
	if not _keys.has(ping):
		_hold(ping, absi(ping._id))
	return _keys[ping]


func _hold(ping: Ping, key: int) -> void:
	_pings[key] = ping
	_keys[ping] = key
	ping.ended.connect(_let_go.bind(key), CONNECT_ONE_SHOT)


func _let_go(key: int) -> void:
	_keys.erase(_pings[key])
	_pings.erase(key)
	_ended.append(key)


func _about(node: Node) -> Dictionary:
	return {key = node.get_instance_id(), position = _position_of(node)}


static func _position_of(node: Node) -> Vector3:
	var body: Node = node._body()
	var has_place := _Places.has_place(body) and body.is_inside_tree()
	return _Places.position_of(body) if has_place else Vector3.ZERO


static func _describe(object: Object) -> Array:
	if not object:
		return []
	return [object.get_instance_id(), str(object.name) if object is Node else object.get_class()]


static func _file_fields(file: String, name: String) -> Dictionary:
	var path := ResourceUID.ensure_path(file)
	return {root = _GameFiles.root(), path = path.trim_prefix("res://"), name = name}


# Objects cross as their ids.
static func _with_objects(value: Variant) -> Variant:
	if value is EncodedObjectAsID:
		return instance_from_id(value.object_id)
	if value is Array:
		return value.map(_with_objects)
	if value is Dictionary:
		for key: Variant in value:
			value[key] = _with_objects(value[key])
	return value
