extends Node3D
## Plays one scenario as a level with an engine of its own. An operation `x` is the method `_do_x`.

const Autoload := preload("res://addons/pings/runtime/pings.gd")
const TYPES := {
	"Noise": preload("types/noise.gd"),
	"Footstep": preload("types/footstep.gd"),
	"Blast": preload("types/blast.gd"),
}
const REFERENCES := ["target", "parent", "source", "listener", "to", "room_a", "room_b"]
const FILTERS := ["ancestors_only", "ignore_own", "min_attenuation", "by_chance", "sensitivity"]
const SENSES := ["layers", "team", "occluded", "through_portals"]
const NUMBERS := ["radius", "delay", "duration", "interval"]

var transport: String

var _engine: Autoload
var _things := {}
var _pings := {}
# By instance id, since the log also names what has been freed.
var _names := {}
var _steps := 0
var _log := []


func play(scenario: Dictionary) -> Array:
	var settings: Dictionary = scenario.get("settings", {})
	ProjectSettings.set_setting("pings/engine/seed", int(settings.get("seed", 0)))
	var most := int(settings.get("max_deliveries", 1_000_000))
	ProjectSettings.set_setting("pings/limits/max_deliveries", most)
	var defaults := {visibility_timeout = 5.0, region_interval = 1.0}
	for key: String in defaults:
		ProjectSettings.set_setting("pings/activation/" + key, settings.get(key, defaults[key]))
	_engine = Autoload.new()
	transport = _engine.transport

	_perform(scenario.ops)
	for ping: Ping in _pings.values():
		for entry in ping.acknowledgements:
			var who := [_name_of(ping), _names[entry._responder_id]]
			var when := [entry.first_time, entry.last_time, entry.count]
			_log.append(["answer"] + who + [Ping.Response.find_key(entry.response)] + when)
	for ping in _engine.get_live():
		_log.append(["live", _name_of(ping)])

	for child in get_children():
		child.free()
	_engine.free()
	return _log


func _perform(ops: Array) -> void:
	for given: Dictionary in ops:
		var op := given.duplicate()
		var keys := op.keys().filter(REFERENCES.has)
		if keys.all(func(key: String) -> bool: return is_instance_valid(_things.get(op[key]))):
			for key: String in keys:
				op[key] = _things[op[key]]
			call("_do_" + op.op, op)


func _keep(op: Dictionary, thing: Object) -> void:
	_things[op.name] = thing
	_names[thing.get_instance_id()] = op.name


func _name_of(thing: Object) -> Variant:
	return _names[thing.get_instance_id()] if thing else null


func _type(type_name: String) -> Script:
	return TYPES.get(type_name, Ping)


func _number(value: Variant) -> float:
	return INF if value is String else value


func _point(numbers: Array) -> Vector3:
	return Vector3(numbers[0], numbers[1], numbers[2])


func _numbers(point: Vector3) -> Array:
	return [point.x, point.y, point.z]


func _assign(target: Object, op: Dictionary, fields: Array) -> void:
	for field: String in op.keys().filter(fields.has):
		if field == "facing":
			target.basis = Basis.looking_at(_point(op.facing))
		else:
			target.set(field, op[field])


func _add(op: Dictionary, node: Node) -> void:
	_keep(op, node)
	node.name = op.name
	if node is Node3D:
		node.top_level = true  # In a scenario, children stay when their parent moves.
		node.position = _point(op.position)
	op.get("parent", self).add_child(node)


func _do_anchor(op: Dictionary) -> void:
	_add(op, Node3D.new())


func _do_listener(op: Dictionary) -> void:
	var ears: Node = PingListener3D.new() if op.has("position") else PingGlobalListener.new()
	if op.has("position"):
		ears.radius = _number(op.get("radius", 0.0))
	var categories: Array[StringName] = []
	categories.assign(op.get("categories", []))
	ears.categories = categories
	_assign(ears, op, ["team", "mask", "max_range", "cone_angle", "facing"])
	_add(op, ears)


func _do_respond(op: Dictionary) -> void:
	if op.handlers.size() == 1:
		_keep(op, _handle(op.listener, op.listener, op.name, op.handlers[0]))
		return
	var component := PingResponder.new()
	_keep(op, component)
	op.listener.add_child(component)
	for index: int in op.handlers.size():
		_handle(component, op.listener, "%s/%d" % [op.name, index], op.handlers[index])


func _handle(home: Node, listener: Node, label: String, given: Dictionary) -> PingHandle:
	var handler := given.merged({answers = ["NONE"], then = [], calls = 0})
	handler.merge({runner = self, listener = _name_of(listener), label = label})
	var options := {}
	for filter: String in given.keys().filter(FILTERS.has):
		options[StringName(filter)] = given[filter]
	if given.has("relations"):
		options.relations = int(given.relations)
	options.wakes_for = given.get("wakes_for", 0.0)
	# The delivery loop treats a callable that can outlive its object with more care. Use both.
	var callable := _hear.bind(handler)
	if home is PingResponder:
		callable = func(ping: Ping, locality: PingLocality) -> int:
			return _note_call(ping, locality, handler)
	return home.on(_type(given.type), callable, options)


static func _hear(ping: Ping, locality: PingLocality, handler: Dictionary) -> int:
	return handler.runner._note_call(ping, locality, handler)


func _note_call(ping: Ping, locality: PingLocality, handler: Dictionary) -> int:
	var turn: int = handler.calls
	handler.calls += 1
	var who := [_name_of(ping), handler.listener, handler.label]
	var how := [locality.distance, locality.attenuation, _names.get(locality._forwarder_id)]
	_log.append(["heard", _steps] + who + how)
	if ping.through_portals:
		_log.append(["from", _steps] + _numbers(locality.origin))
	if turn == 0:
		_perform(handler.then)
	return Ping.Response[handler.answers[turn % handler.answers.size()]]


func _do_forward(op: Dictionary) -> void:
	var types: Array = op.get("types", []).map(_type)
	_keep(op, op.listener.forward_to(op.to, types, op.get("shields", false)))


func _do_move(op: Dictionary) -> void:
	op.target.position = _point(op.position)


func _do_resize(op: Dictionary) -> void:
	op.target.radius = _number(op.radius)


func _do_enable(op: Dictionary) -> void:
	op.target.enabled = op.enabled


func _do_reparent(op: Dictionary) -> void:
	var parent: Node = op.get("parent", self)
	if parent != op.target and not op.target.is_ancestor_of(parent):
		op.target.reparent(parent, false)


func _do_remove(op: Dictionary) -> void:
	if op.target is PingHandle:
		op.target.remove()
	else:
		op.target.free()


func _make_ping(op: Dictionary) -> Ping:
	var ping: Ping = _type(op.type).new()
	_keep(op, ping)
	_pings[op.name] = ping
	for field: String in op:
		if field in NUMBERS:
			ping.set(field, _number(op[field]))
		elif field in ["follows_source", "merges", "category", "priority"] + SENSES:
			ping.set(field, op[field])
		elif field == "falloff":
			ping.falloff = Ping.Falloff[op.falloff]
		elif field == "position":
			ping.position = _point(op.position)
	ping.ended.connect(_note_end.bind(op.name))
	return ping


func _note_end(ping_name: String) -> void:
	_log.append(["ended", _steps, ping_name])


func _do_emit(op: Dictionary) -> void:
	if op.has("position"):
		_engine.emit_at(_make_ping(op), _point(op.position), op.get("source"))
	else:
		_engine.emit(_make_ping(op), op.get("source"))


func _do_broadcast(op: Dictionary) -> void:
	_engine.broadcast(_make_ping(op), op.get("source"))


func _do_send(op: Dictionary) -> void:
	var consumed := _engine.send(_make_ping(op), op.get("listener"), op.get("source"))
	_log.append(["sent", _steps, op.name, consumed])


func _do_cancel(op: Dictionary) -> void:
	op.target.cancel()


func _do_cancel_from(op: Dictionary) -> void:
	_engine.cancel_from(op.source, _type(op.get("type", "Ping")))


func _do_clear(_op: Dictionary) -> void:
	_engine.clear()


func _do_budget(op: Dictionary) -> void:
	_engine.set_budget(op.pulses, op.get("category", ""))


func _do_step(op: Dictionary) -> void:
	for _turn in int(op.get("times", 1)):
		_steps += 1
		_engine.step(op.dt)
