extends RefCounted
## Makes the pings and traces of a save that pings_py/formats/saves has checked.

const _Constants := preload("../protocol/constants.gd")
const _Host := preload("../host/host.gd")
const _Keys := preload("keys.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Objects := preload("../host/components/objects.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _Places := preload("../host/tables/places.gd")
const _Restoring := preload("restoring.gd")
const _SavedTypes := preload("saved_types.gd")
const _Saving := preload("saving.gd")

var _host: _Host
# The object of each of the save's keys, or null, by an id that counts from 1.
var _objects := [null]
# By a source's number in the save, the instance id that stands for it since it is gone.
var _gone: Dictionary[int, int] = {}
var _missing: Dictionary[String, bool] = {}
var _types: _SavedTypes


func _init(host: _Host) -> void:
	_host = host
	_types = _SavedTypes.new(host)


## The keys that match nothing; or null, after an error, with nothing changed.
func load_save(data: Variant) -> Variant:
	if not _Saving.settle(_host, "load_state"):
		return null
	var keys := _Keys.new()
	var reading := keys.directory(_host).merged({data = data})
	var save: Variant = _host.wire.ask("save.read", reading, "load_state")
	if save == null:
		return null
	for key: String in save["keys"]:
		_objects.append(keys.find(key))
		if _objects[-1] == null:
			_missing[key] = true
	var pings := range(save.pings.size()).map(_remake.bind(save))

	var restoring := _Restoring.new(_host, save.time)
	var made := {pings = [], traces = save.traces.map(_remember)}
	made.mind_traces = save.get("mind_traces", []).map(_ids_of_belief)
	for index in pings.size():
		made.pings.append(_adopt(pings[index], save.pings[index]) if pings[index] else null)
	_restore_log(save.log, pings)
	_host.stepper.flush()
	made.merge(_Saving.serials(_host))
	var reply: Variant = _host.wire.ask("save.restore", made, "load_state")
	if reply is Dictionary and reply.is_empty():  # The engine's process has been replaced.
		_host.wire.queue("save.read", reading)
		reply = _host.wire.ask("save.restore", made, "load_state")
	if reply != null:
		restoring.finish(reply.command)
		for key: String in reply.missing:
			_missing[key] = true
	return _missing.keys()


func _remake(index: int, save: Dictionary) -> Ping:
	var saved: Dictionary = save.pings[index]
	var type := _types.find(saved.type, saved.own.keys())
	if type == null:
		_missing[saved.type] = true
		return null
	var ping: Ping = type.new()
	for field: String in save.built_in:
		ping.set(field, save.built_in[field][index])
	for field in _PingFields.own_names(type):
		if saved.own.has(field):
			_PingFields.assign(ping, field, _Objects.resolved(saved.own[field], _objects.get))
	_LivePings.place(ping, ping.position, saved.is_2d)
	return ping


func _adopt(ping: Ping, saved: Dictionary) -> Dictionary:
	var source: Object = _object(saved.source)
	_host.live.adopt(ping, source, saved.placed, saved.admitted)
	_LivePings.set_source_id(ping, _source_id(saved))
	_host.live.emitted.emit(ping, true)
	return {
		id = _LivePings.id_of(ping),
		type = _host.types.id_of(ping.get_script()),
		source = _host.anchors.anchor_of(source).id if source else 0,
		space = _Places.space_of(source, saved.is_2d),
	}


func _restore_log(columns: Dictionary, pings: Array) -> void:
	for row: int in columns.ping.size():
		var ping: Ping = pings[columns.ping[row]]
		if ping and columns.responder[row]:
			var entry := _LivePings.log_of(ping).entry_of(_responder(columns.responder[row]).who)
			for field in _Saving.ANSWER:
				entry.set(field, columns[field][row])


func _remember(saved: Dictionary) -> Variant:
	var memory: Node = _responder(saved.memory).node if saved.memory else null
	if not (memory and _Kinds.is_memory(memory)):
		return null
	var source_id := _source_id(saved)
	var memories := _host.senses.memories
	if memories.traces_of(memory).has(source_id):  # Format 1 doesn't tell freed sources apart.
		source_id = _id_of_nothing()
	var trace := memories.add_trace(memory, source_id)
	trace.position = saved.position
	trace.strength = saved.strength
	trace.sensed_at = saved.sensed_at
	trace.hold(saved.awareness)
	trace.is_noticed = saved.was_noticed
	return trace.id


# The core makes a mind's traces, from the ids of the objects that they name.
func _ids_of_belief(saved: Dictionary) -> Variant:
	var node := _object(saved.mind) as Node
	var mind: RefCounted = _host.minds.of(node) if node and _host.minds else null
	if not mind or _host.is_client:
		return null
	var source: int = mind.anchor_id_of(_object(saved.source))
	return {mind = mind.id, source = source, told_by = mind.anchor_id_of(_object(saved.told_by))}


# Memories go by this id, so each source that is gone keeps one of its own.
func _source_id(saved: Dictionary) -> int:
	var source := _object(saved.source)
	if source:
		return source.get_instance_id()
	return _gone.get_or_add(saved.source_number, _id_of_nothing()) if saved.source_number else 0


static func _id_of_nothing() -> int:
	return RefCounted.new().get_instance_id()


func _responder(id: int) -> RefCounted:
	return _host.planning.responders.entries[id & _Constants.INDEX_MASK]


func _object(value: Variant) -> Object:
	return _objects[value.object_id] if value is EncodedObjectAsID else null
