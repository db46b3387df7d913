@tool
extends RefCounted
## The wing that carries calls to the Python components on nodes, outside the core, and hands the
## effects in each reply to the nodes, pings and types that they concern.
##
## The other end is pings_py/bridge/components/service.py.

const _Activation := preload("../activation/activation.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Component := preload("../activation/component.gd")
const _Emitting := preload("../timing/emitting.gd")
const _GameFiles := preload("../../bridge/game_files.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Objects := preload("objects.gd")
const _PythonNode := preload("python_node.gd")
const _PythonTypes := preload("python_types.gd")
const _Responder := preload("../planning/responder.gd")
const _SharedPings := preload("shared_pings.gd")
const _Tables := preload("../tables/tables.gd")
const _Wire := preload("../../bridge/wire.gd")

const _EFFECTS_ON_PINGS := ["type", "emit", "change", "watch", "cancel"]

## Whether Python has had any call.
var is_used := false
var types := _PythonTypes.new()
## The nodes that have a Python object, by instance id.
var nodes: Dictionary[int, _PythonNode] = {}

var _wire: _Wire
var _clock: _Clock
var _pings: _SharedPings
# What `find_type` has been asked for, which a restarted child must import again.
var _types_found: Dictionary[Dictionary, bool] = {}
# The time of the last call.
var _last_time := NAN
# Whether Python has a live ping's list or dictionary, which it can change without telling.
var _may_edit := false
# The effects of the reply that is being acted on. Each is emptied as its turn comes.
var _effects := []
# Whether Python may act between calls. On the web, any handler that awaits does.
var _has_workers := OS.has_feature("web")
var _restarts_seen := 0


func _init(tables: _Tables, emitting: _Emitting, activation: _Activation) -> void:
	_wire = tables.wire
	_clock = tables.clock
	_pings = _SharedPings.new(types, emitting, _clock)
	_pings.watched_one_ended.connect(_tell_watchers)
	activation.python_due.connect(_tick)


## Makes a node's Python object, which then asks for its handlers. See python_node.gd.
func add(
	own: _Component, responder: _Responder, handle: Callable, call_twin: Callable
) -> _PythonNode:
	var made := _PythonNode.new(own, responder, handle, call_twin)
	_create(made)
	return made


## Tells the Python object which object its node belongs to now.
func rehome(key: int) -> void:
	if nodes.has(key):
		nodes[key].known_body = null
		_wire.queue("script.rehome", {key = key, body = _Objects.describe(nodes[key].body())})


func remove(key: int) -> void:
	if nodes.erase(key):
		_wire.queue("script.remove", {key = key})


func find_type(file: String, name: String) -> Script:
	var key: Variant = _call("declare", _file_fields(file, name))
	if key:
		_types_found[_file_fields(file, name)] = true
	return types.of_key(key) if key else null


## The Python type with this key or bare name, among the files that are imported; or null.
func imported_type(key: String) -> Script:
	if not is_used:
		return null
	var found: Variant = _call("find_type", {name = key})
	return types.of_key(found) if found else null


func deliver(key: int, handler: int, ping: Ping, locality: PingLocality) -> Ping.Response:
	var id := _LivePings.id_of(ping)
	_catch_up()
	# Either may have gone with the child, and Python may have cancelled the ping.
	if _LivePings.id_of(ping) != id or not nodes.has(key):
		return Ping.Response.NONE
	var fields := nodes[key].about()
	fields.handler = handler
	fields.ping = _pings.hand_over(ping)
	var forwarder := _Objects.describe(locality.forwarded_by)
	fields.locality = [locality.distance_squared, locality.attenuation, forwarder, locality.origin]
	var response: Variant = _call("deliver", fields)
	return response if response else Ping.Response.NONE


## Lets Python hear of ended pings, and takes in what it has done between calls.
func settle() -> void:
	_recover()
	if _has_workers or _may_edit or _pings.has_ended_ones():
		_call("settle", {})


## For a ping that has ended with its signals blocked. No callback of Python's runs either.
func end_in_silence(ping: Ping) -> void:
	_pings.end_in_silence(ping)


func close() -> void:
	_pings.close()
	nodes.clear()


func _create(made: _PythonNode) -> void:
	_catch_up()
	var fields := _file_fields(made.node.file, made.node.python_class)
	fields.properties = made.node.properties
	fields.body = _Objects.describe(made.body())
	fields.rules = made.component.row()
	nodes[made.key] = made
	_Objects.describe_all(fields.properties, fields.get_or_add("objects", []))
	made.is_being_made = true
	_call("create", made.about().merged(fields))
	made.is_being_made = false


# Runs a remote call. Returns false if the method doesn't take those arguments.
func _answer(arguments: Array, method: StringName, key: int) -> bool:
	if not nodes.has(key):
		return false
	var fields := {method = method, arguments = arguments, caller = nodes[key].node.remote_caller}
	_Objects.describe_all(arguments, fields.get_or_add("objects", []))
	return _call("answer", nodes[key].about().merged(fields)) != false


# Gives Python these components' flags, and runs the callbacks of the `wanted` ones.
func _tick(components: Array[_Component], wanted: int, dt: float) -> void:
	var keys := PackedInt64Array()
	var flags := PackedInt32Array()
	for component in components:
		if nodes.has(component.node_id) and (component.is_in_tree or not wanted):
			keys.append(component.node_id)
			flags.append(component.flags)
	if not keys.is_empty():
		_pings.recheck_all()
		_call("tick", _located(keys).merged({flags = flags, wanted = wanted, dt = dt}))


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
	_pings.start_afresh(nodes)
	for fields: Dictionary in _types_found.keys():
		_call("declare", fields.duplicate())
	var components: Array[_Component] = []
	for key: int in nodes.keys():
		if nodes.has(key):
			components.append(nodes[key].component)
			_create(nodes[key])
		if restarts != _wire.restarts():
			# Making this one has ended the child again, so the others go on without it.
			nodes.erase(key)
			_recover()
			return
	_tick(components, 0, 0.0)


func _tell_watchers(watchers: Array) -> void:
	var keys := PackedInt64Array(watchers.filter(func(key: int) -> bool: return nodes.has(key)))
	_call("locate", _located(keys))


func _located(keys: PackedInt64Array) -> Dictionary:
	var positions := PackedVector3Array()
	for key in keys:
		positions.append(nodes[key].position())
	return {keys = keys, positions = positions}


func _call(name: String, fields: Dictionary) -> Variant:
	is_used = true
	_catch_up()
	fields.time = _clock.seconds()
	if fields.time != _last_time:
		_last_time = fields.time
		_pings.recheck_all()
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
	# A whole crowd may have moved, and `_act_on` would take longer than the moves.
	for index: int in reply.moved.size() if reply.has("moved") else 0:
		if nodes.has(reply.moved[index]):
			nodes[reply.moved[index]].on_move(reply.positions[index])
	return reply.result


func _act_on(effect: Array) -> void:
	var arguments: Array = _Objects.resolved(effect)
	effect.clear()
	var name: String = arguments.pop_front()
	match name:
		"error":
			push_error("Pings: " + arguments[0])
		"type":
			types.declare.callv(arguments)
		"change", "watch", "cancel":
			_pings.callv(name, arguments)
		"emit":
			arguments[0] = nodes.get(arguments[0])
			_pings.emit.callv(arguments)
		_ when not nodes.has(arguments[0]):
			pass
		"handler", "remote":
			callv("_on_" + name, arguments)
		_:
			nodes[arguments[0]].callv("on_" + name, arguments.slice(1))


func _on_handler(key: int, index: int, first: int, type: String, options: Dictionary) -> void:
	_has_workers = _has_workers or options.get("threaded", false)
	options["threaded"] = false  # The threads are Python's.
	if types.of_key(type):
		nodes[key].add_handler(index, first, types.of_key(type), options)


func _on_remote(key: int, method: StringName, callers: int) -> void:
	nodes[key].component.remote_methods[method] = [_answer.bind(method, key), callers]


static func _file_fields(file: String, name: String) -> Dictionary:
	var path := ResourceUID.ensure_path(file)
	return {root = _GameFiles.root(), path = path.trim_prefix("res://"), name = name}
