extends RefCounted
## Gathers what only Godot knows of a save. pings_py/formats/saves writes it.

const _Checks := preload("../protocol/checks.gd")
const _Constants := preload("../protocol/constants.gd")
const _Fields := preload("../protocol/fields.gd")
const _Host := preload("../host/host.gd")
const _Keys := preload("keys.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")
const _ResponseLog := preload("../host/timing/response_log.gd")

## The fields of a [PingAcknowledgement] that a save holds as they are.
const ANSWER: Array[String] = ["response", "first_time", "last_time", "count"]


## Empty after an error.
static func save(host: _Host) -> Dictionary:
	if not settle(host, "save_state"):
		return {}
	var responder_ids := {}
	for responder: RefCounted in host.planning.responders.registered():
		responder_ids[responder.who] = responder.id
	var keys := _Keys.new()
	var pings := host.live.table.pings().filter(_is_to_be_saved.bind(host))
	var facts := keys.directory(host).merged(serials(host))
	facts.pings = pings.map(_describe.bind({}))
	facts.built_in = _describe_built_in(pings)
	facts.log = _describe_log(pings, responder_ids)
	facts.traces = host.senses.memories.by_age().map(_describe_trace.bind(responder_ids))
	facts.mind_traces = _describe_beliefs(host)
	facts.objects = {}
	for belief: Dictionary in facts.mind_traces:
		_Keys.collect(belief, facts.objects)
	for holder: Dictionary in facts.pings + facts.traces:
		_Keys.collect(holder.source, facts.objects)
		for field: String in holder.get("own", {}):
			var trouble := _Keys.collect(holder.own[field], facts.objects)
			if trouble:
				_Checks.fail("%s.%s can't be saved: %s." % [holder.type, field, trouble])
				return {}
	for id: int in facts.objects:
		facts.objects[id] = keys.key_of(facts.objects[id])
	var data: Variant = host.wire.ask("save.write", facts, "save_state")
	return {} if data == null else data


## Brings the core up to date. Returns false, after an error, if that can't be done now.
static func settle(host: _Host, call_name: String) -> bool:
	if not _Checks.main_thread(call_name):
		return false
	if host.stepper.is_busy():
		return _Checks.fail("%s can't be called during a step; use call_deferred." % call_name)
	if host.wire.is_starting:
		return _Checks.fail(host.wire.STILL_STARTING % call_name)
	if not host.wire.transport:
		return _Checks.fail("%s needs the engine, which isn't running." % call_name)
	host.emitting.take_in_threads()
	host.anchors.sweep(true)
	host.stepper.flush()
	return true


## A ping that came over the network belongs to its sender, so saves and loads leave it alone.
static func is_own(ping: Ping, host: _Host) -> bool:
	return ping.peer_id == 0 or host.network == null


static func serials(host: _Host) -> Dictionary:
	return {
		ping_serial = host.live.table.serial, responder_serial = host.planning.responders.serial
	}


# A handler of `ended` may save in the middle of a load, while some replaced pings have yet to end.
static func _is_to_be_saved(ping: Ping, host: _Host) -> bool:
	return (
		is_own(ping, host)
		and _LivePings.id_of(ping) >> _Constants.INDEX_BITS > host.live.replaced_serial
	)


static func _describe(ping: Ping, type_keys: Dictionary) -> Dictionary:
	var type: Script = ping.get_script()
	if not type_keys.has(type):
		type_keys[type] = _PingTypes.key_of(type)
	return {
		id = _LivePings.id_of(ping),
		type = type_keys[type],
		source = ping.source,
		source_number = _LivePings.source_id_of(ping),
		own = _PingFields.own(ping),
	}


# By field, since a Dictionary for each ping would take several times the memory.
static func _describe_built_in(pings: Array) -> Dictionary:
	var columns := {}
	for field: StringName in _Fields.PING.keys() + [&"position"]:
		columns[field] = pings.map(func(ping: Ping) -> Variant: return ping.get(field))
	return columns


static func _describe_log(pings: Array, responder_ids: Dictionary) -> Dictionary:
	var columns := {}
	for column: String in ["ping", "responder", "response", "count"]:
		columns[column] = PackedInt64Array()
	for column: String in ["first_time", "last_time"]:
		columns[column] = PackedFloat64Array()
	for place in pings.size():
		for entry: PingAcknowledgement in pings[place].acknowledgements:
			var responder_id: int = responder_ids.get(_ResponseLog.responder_id_of(entry), 0)
			if responder_id:
				columns.ping.append(place)
				columns.responder.append(responder_id)
				for field in ANSWER:
					columns[field].append(entry.get(field))
	return columns


static func _describe_beliefs(host: _Host) -> Array[Dictionary]:
	var described: Array[Dictionary] = []
	for mind: RefCounted in host.minds.registered() if host.minds and not host.is_client else []:
		for belief: RefCounted in mind.beliefs.values():
			var objects := {
				mind = mind.node, source = belief.shown.source, told_by = belief.teller()
			}
			described.append(objects.merged({id = belief.id, source_number = belief.source_id}))
	return described


static func _describe_trace(trace: RefCounted, responder_ids: Dictionary) -> Dictionary:
	var saved := {id = trace.id, memory = responder_ids[trace.memory.get_instance_id()]}
	saved.source_number = trace.source_id
	for field: String in ["source", "position", "strength", "awareness"]:
		saved[field] = trace.shown.get(field)
	return saved
