@tool
extends RefCounted
## The questions that change nothing.

const _Checks := preload("../../protocol/checks.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Delivery := preload("../state/delivery.gd")
const _Host := preload("../host.gd")
const _Listener := preload("../planning/listener.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Places := preload("../tables/places.gd")
const _Wire := preload("../../bridge/wire.gd")


static func attenuation_at(
	host: _Host, ping: Ping, point: Vector3, listener_radius: float
) -> float:
	var fields := {
		ping = host.live.columns_of(ping, null),
		point = point,
		listener_radius = _Checks.as_radius(listener_radius),
	}
	var attenuation: Variant = host.wire.ask("AskAttenuation", fields)
	return 0.0 if attenuation == null else attenuation


static func preview(host: _Host, ping: Ping, source: Object) -> Array[Array]:
	var pairs: Array[Array] = []
	var columns := _as_if_emitted(host, ping, source)
	if columns.is_empty():
		return pairs
	host.tables.moving_parents.poll()
	host.stepper.flush()
	var rows: Variant = host.stepper.work("AskPreview", {ping = columns})
	var listeners := host.planning.listeners.entries
	for index: int in rows.listener.size() if rows else 0:
		var locality := PingLocality.new()
		locality.distance_squared = rows.distance_squared[index]
		locality.attenuation = rows.attenuation[index]
		locality.origin = rows.origin[index]
		if rows.forwarder[index] >= 0:
			_Delivery.set_forwarder_id(locality, listeners[rows.forwarder[index]].node_id)
		pairs.append([(listeners[rows.listener[index]] as _Listener).node, locality])
	return pairs


static func explain(host: _Host, ping: Ping, listener: _Listener) -> PingExplanation:
	if ping == null or not _LivePings.id_of(ping):
		_Checks.fail("ping must be one that an emit has returned; of a preset that is its copy.")
		return null
	host.stepper.flush()
	var question := {ping = absi(_LivePings.id_of(ping)), listener = listener.id if listener else 0}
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


# The columns that the ping has, or would have if it were emitted now; empty after an error.
static func _as_if_emitted(host: _Host, ping: Ping, source: Object) -> Dictionary:
	if ping == null:
		host.emitting.prepare(ping)
		return {}
	if host.live.by_id.has(_LivePings.id_of(ping)):
		return host.live.columns_of(ping, null)
	var probe := Ping.new()
	probe.position = ping.position
	var where := host.emitting.place_at(probe, source)
	if where == host.emitting.FAILED_TO_PLACE:
		return {}
	var is_2d := _LivePings.is_2d(ping)
	if where != _LivePings.Where.AT_SOURCE:
		is_2d = where == _LivePings.Where.AT_POINT_2D
	var row := {position = probe.position, is_2d = is_2d, placed = true}
	row.space = _Places.space_of(source, is_2d)
	row.id = (host.live.serial + 1) << _Constants.INDEX_BITS | _Constants.INDEX_MASK
	return host.live.columns_of(ping, source).merged(_Wire.to_columns([row]), true)
