extends RefCounted
## Makes the pings and traces of a save that pings_py/saves has checked.

const _Host := preload("../runtime/host.gd")
const _Keys := preload("keys.gd")
const _Handover := preload("handover.gd")
const _PingFields := preload("../runtime/ping_fields.gd")
const _PingTypes := preload("../runtime/ping_types.gd")
const _Places := preload("../runtime/places.gd")
const _ResponseLog := preload("../runtime/response_log.gd")
const _Saving := preload("saving.gd")

var _host: _Host
# The object of each of the save's keys, or null.
var _objects := []
var _missing: Dictionary[String, bool] = {}


func _init(host: _Host) -> void:
	_host = host


## The keys that match nothing; or null, after an error, with nothing changed.
func load_save(data: Variant) -> Variant:
	if not _Saving.settle(_host, "load_state"):
		return null
	var save: Variant = _host.wire.ask("save.read", _Keys.directory(_host).merged({data = data}))
	if save == null:
		return null
	var keys := _Keys.new()
	for key: String in save["keys"]:
		_objects.append(keys.find(key))
		if _objects[-1] == null:
			_missing[key] = true
	var pings: Array = save.pings.map(_remake)

	var handover := _Handover.new(_host, save.time)
	var made := {pings = [], traces = []}
	for index in pings.size():
		made.pings.append(_adopt(pings[index], save.pings[index]) if pings[index] else null)
	made.traces = save.traces.map(_remember)
	_host.flush()
	var restoring: Variant = _host.wire.ask("save.restore", made.merged(_Saving.serials(_host)))
	if restoring != null:
		handover.finish(restoring.command)
		for key: String in restoring.missing:
			_missing[key] = true
	return _missing.keys()


func _remake(saved: Dictionary) -> Ping:
	var type := _known_type(saved.type)
	if type == null or _PingTypes.needs_arguments(type):
		_missing[saved.type] = true
		return null
	var ping: Ping = type.new()
	for field: String in saved.fields:
		ping.set(field, saved.fields[field])
	for field in _PingFields.own_names(type):
		if saved.own.has(field):
			_PingFields.assign(ping, field, _with_objects(saved.own[field]))
	ping._place(ping.position, saved.is_2d)
	return ping


# A type that the game has used, or a global class that the project lists as a Ping.
func _known_type(key: String) -> Script:
	for type in _host.types.ids:
		if _Saving.type_key(_host, type) == key:
			return type
	var classes := {}
	for global in ProjectSettings.get_global_class_list():
		classes[str(global["class"])] = global
	var ancestor := key
	while classes.has(ancestor) and ancestor != "Ping":
		ancestor = classes[ancestor].base
	return load(classes[key].path) if ancestor == "Ping" else null


func _adopt(ping: Ping, saved: Dictionary) -> Dictionary:
	var source: Object = _object(saved.source)
	_host.live.adopt(ping, source, saved.placed, saved.admitted if saved.admitted != null else 0)
	if saved.admitted == null:
		ping._admission = _host.live._admission
	_host.live.emitted.emit(ping, true)
	for entry: Dictionary in saved.log:
		if entry.responder:
			_restore_entry(ping, entry)
	return {
		id = ping._id,
		type = _host.types.id_of(ping.get_script()),
		source = _host.anchors.anchor_of(source).id if source else 0,
		space = _Places.space_of(source, saved.is_2d),
	}


func _restore_entry(ping: Ping, saved: Dictionary) -> void:
	var entry := PingAcknowledgement.new()
	entry._responder_id = _responder(saved.responder).who
	for field: String in ["response", "first_time", "last_time", "count"]:
		entry.set(field, saved[field])
	ping._log = ping._log if ping._log else _ResponseLog.new()
	ping._log.entries[entry._responder_id] = entry


func _remember(saved: Dictionary) -> Variant:
	var memory := _responder(saved.memory).node as PingMemory if saved.memory else null
	var source := _object(saved.source)
	if not memory or saved.source != null and not source or memory.get_trace(source):
		return null
	var trace := _host.memories.trace_of(memory, source.get_instance_id() if source else 0)
	for field: String in ["position", "strength", "awareness"]:
		trace.shown.set(field, saved[field])
	trace.shown.is_noticed = saved.was_noticed
	trace.shown._sensed_at = saved.sensed_at
	return trace.id


func _responder(id: int) -> RefCounted:
	return _host.responders.entries[id & _host.responders.SLOT_MASK]


func _object(value: Variant) -> Object:
	return _objects[value.object_id - 1] if value is EncodedObjectAsID else null


func _with_objects(value: Variant) -> Variant:
	if value is Array:
		return value.map(_with_objects)
	if value is Dictionary:
		var resolved := {}
		for key: Variant in value:
			resolved[_with_objects(key)] = _with_objects(value[key])
		return resolved
	return _object(value) if value is EncodedObjectAsID else value
