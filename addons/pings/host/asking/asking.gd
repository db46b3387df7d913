@tool
extends RefCounted
## The questions that change nothing.

const _Checks := preload("../../protocol/checks.gd")
const _Host := preload("../host.gd")
const _Listener := preload("../planning/listener.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Wire := preload("../../bridge/wire.gd")


static func attenuation_at(
	host: _Host, ping: Ping, point: Vector3, listener_radius: float
) -> float:
	var fields := {
		ping = _Wire.to_columns([host.live.row_of(ping, null)]),
		point = point,
		listener_radius = _Checks.as_radius(listener_radius),
	}
	var attenuation: Variant = host.wire.ask("AskAttenuation", fields)
	return 0.0 if attenuation == null else attenuation


static func preview(host: _Host, ping: Ping, source: Object) -> Array[Array]:
	var pairs: Array[Array] = []
	var row := host.live.row_as_if_emitted(ping, source)
	if row.is_empty():
		return pairs
	host.carriers.poll()
	host.stepper.flush()
	var rows: Variant = host.stepper.work("AskPreview", {ping = _Wire.to_columns([row])})
	var listeners := host.listeners.entries
	for index: int in rows.listener.size() if rows else 0:
		var locality := PingLocality.new()
		locality.distance_squared = rows.distance_squared[index]
		locality.attenuation = rows.attenuation[index]
		locality.origin = rows.origin[index]
		if rows.forwarder[index] >= 0:
			locality._forwarder_id = (listeners[rows.forwarder[index]] as _Listener).node_id
		pairs.append([(listeners[rows.listener[index]] as _Listener).node, locality])
	return pairs


static func explain(host: _Host, ping: Ping, listener: _Listener) -> PingExplanation:
	if ping == null or not ping._id:
		_Checks.fail("ping must be one that an emit has returned; of a preset that is its copy.")
		return null
	host.stepper.flush()
	var question := {ping = absi(ping._id), listener = listener.id}
	var reply: Variant = host.wire.ask("AskExplanation", question)
	var explanation := PingExplanation.new()
	for field: String in reply if reply else {}:
		explanation.set(field, reply[field])
	return explanation if reply else null


static func stats(host: _Host) -> Dictionary:
	host.anchors.sweep(true)
	host.stepper.flush()
	var reply: Variant = host.wire.ask("AskStats")
	return {} if reply == null else reply
