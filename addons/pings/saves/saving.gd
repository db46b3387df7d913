extends RefCounted
## Gathers what only Godot knows of a save. pings_py/saves writes it.

const _Checks := preload("../runtime/checks.gd")
const _Host := preload("../runtime/host.gd")
const _Keys := preload("keys.gd")
const _PingFields := preload("../runtime/ping_fields.gd")


## Empty after an error.
static func save(host: _Host) -> Dictionary:
	if not settle(host, "save_state"):
		return {}
	var responder_ids := {}
	for responder: RefCounted in host.responders.entries:
		if responder and responder.is_registered:
			responder_ids[responder.who] = responder.id
	var facts := _Keys.directory(host).merged(serials(host))
	facts.pings = host.live.by_id.values().filter(is_own.bind(host)).map(
		_describe.bind(host, responder_ids)
	)
	facts.traces = _describe_traces(host, responder_ids)
	facts.objects = {}
	for holder: Dictionary in facts.pings + facts.traces:
		_Keys.collect(holder.source, facts.objects)
		for field: String in holder.get("own", {}):
			var trouble := _Keys.collect(holder.own[field], facts.objects)
			if trouble:
				_Checks.fail("%s.%s can't be saved: %s." % [holder.type, field, trouble])
				return {}
	var data: Variant = host.wire.ask("save.write", facts)
	return {} if data == null else data


## Brings the core up to date. Returns false, after an error, if that can't be done now.
static func settle(host: _Host, call_name: String) -> bool:
	if not _Checks.main_thread(call_name):
		return false
	if host.is_busy():
		return _Checks.fail("%s can't be called during a step; use call_deferred." % call_name)
	if not host.wire.transport:
		return _Checks.fail("%s needs the engine, which isn't running." % call_name)
	host.live.take_in_threads()
	host.anchors.sweep(true)
	host.flush()
	return true


## A ping that came over the network belongs to its sender, so saves and loads leave it alone.
static func is_own(ping: Ping, host: _Host) -> bool:
	return ping.peer_id == 0 or host.network == null


static func serials(host: _Host) -> Dictionary:
	return {ping_serial = host.live.serial, responder_serial = host.responders.serial}


## A global class goes by its name, so that its file may move.
static func type_key(host: _Host, type: Script) -> String:
	if type.get_global_name().is_empty() and not type.resource_path.is_empty():
		return type.resource_path
	return host.types.known_name(type)


static func _describe(ping: Ping, host: _Host, responder_ids: Dictionary) -> Dictionary:
	var entries := []
	for entry in ping.acknowledgements:
		var saved := {responder = responder_ids.get(entry._responder_id, 0)}
		for field: String in ["response", "first_time", "last_time", "count"]:
			saved[field] = entry.get(field)
		entries.append(saved)
	return {
		id = ping._id,
		type = type_key(host, ping.get_script()),
		source = ping.source,
		built_in = _PingFields.built_in(ping),
		own = _PingFields.own(ping),
		log = entries,
	}


static func _describe_traces(host: _Host, responder_ids: Dictionary) -> Array:
	var traces := []
	for trace: RefCounted in host.memories.entries:
		if trace and trace.is_registered:
			var saved := {id = trace.id, memory = responder_ids[trace.memory.get_instance_id()]}
			for field: String in ["source", "position", "strength", "awareness"]:
				saved[field] = trace.shown.get(field)
			traces.append(saved)
	traces.sort_custom(func(a: Dictionary, b: Dictionary) -> bool: return a.id < b.id)
	return traces
