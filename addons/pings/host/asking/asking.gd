@tool
extends RefCounted
## The questions that change nothing.

const _Checks := preload("../../protocol/checks.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Delivery := preload("../stepping/delivery.gd")
const _Emitting := preload("../timing/emitting.gd")
const _Lights := preload("../senses/lights/lights.gd")
const _Listener := preload("../planning/listener.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Places := preload("../tables/places.gd")
const _Stepper := preload("../stepping/stepper.gd")
const _Tables := preload("../tables/tables.gd")
const _Wire := preload("../../bridge/wire.gd")

var _tables: _Tables
var _emitting: _Emitting
var _stepper: _Stepper
var _lamps_near := PackedInt32Array()


func _init(tables: _Tables, emitting: _Emitting, stepper: _Stepper) -> void:
	_tables = tables
	_emitting = emitting
	_stepper = stepper


func attenuation_at(ping: Ping, point: Vector3, listener_radius: float) -> float:
	var question := {ping = _emitting.live.columns_of(ping, null), point = point}
	question.listener_radius = _Checks.as_radius(listener_radius)
	var attenuation: Variant = _tables.wire.ask("AskAttenuation", question)
	return 0.0 if attenuation == null else attenuation


func preview(ping: Ping, source: Object) -> Array[Array]:
	var pairs: Array[Array] = []
	var columns := _as_if_emitted(ping, source)
	if columns.is_empty():
		return pairs
	_tables.moving_parents.poll()
	_stepper.flush()
	var rows: Variant = _stepper.work("AskPreview", {ping = columns})
	var listeners := _tables.registries["Listeners"].entries
	for row: int in rows.listener.size() if rows else 0:
		var locality := PingLocality.new()
		locality.distance_squared = rows.distance_squared[row]
		locality.attenuation = rows.attenuation[row]
		locality.origin = rows.origin[row]
		if rows.forwarder[row] >= 0:
			_Delivery.set_forwarder_id(locality, listeners[rows.forwarder[row]].node_id)
		pairs.append([listeners[rows.listener[row]].node, locality])
	return pairs


func light_at(point: Vector3, is_2d: bool, source: Node) -> float:
	var question := {point = point, space = _Places.space_of(source, is_2d)}
	question.source = _tables.anchors.anchor_of(source).id if source else 0
	_stepper.flush(false)
	# A light gem mostly needs the same lamps as in the last frame, which saves an exchange.
	var lights: _Lights = _tables.registries.Lights
	lights.read(_lamps_near)
	question.read = _lamps_near
	# Waiting would make it go dark for a frame whenever a door or a chunk is added.
	var level: Variant = _stepper.work("AskLight", question, false)
	_lamps_near = lights.last_read
	return 0.0 if level == null else level


func explain(ping: Ping, listener: _Listener) -> PingExplanation:
	if ping == null or not _LivePings.id_of(ping):
		_Checks.fail("ping must be one that an emit has returned; of a preset that is its copy.")
		return null
	_stepper.flush()
	var question := {ping = absi(_LivePings.id_of(ping)), listener = listener.id if listener else 0}
	var reply: Variant = _tables.wire.ask("AskExplanation", question)
	var explanation := PingExplanation.new()
	for field: String in reply if reply else {}:
		explanation.set(field, reply[field])
	return explanation if reply else null


func stats() -> Dictionary:
	_tables.anchors.sweep(true)
	_stepper.flush()
	var reply: Variant = _tables.wire.ask("AskStats")
	return {} if reply == null else reply


# The columns that the ping has, or would have if it were emitted now; empty after an error.
func _as_if_emitted(ping: Ping, source: Object) -> Dictionary:
	var live := _emitting.live
	if ping == null:
		_emitting.prepare(ping)  # For its error.
		return {}
	if live.table.find(_LivePings.id_of(ping)):
		return live.columns_of(ping, null)
	var probe := Ping.new()
	probe.position = ping.position
	if _Emitting.place_at(probe, source) == _Emitting.FAILED_TO_PLACE:
		return {}
	var is_2d := source is CanvasItem if _Places.has_place(source) else _LivePings.is_2d(ping)
	var row := {position = probe.position, is_2d = is_2d, placed = true}
	row.space = _Places.space_of(source, is_2d)
	row.id = (live.table.serial + 1) << _Constants.INDEX_BITS | _Constants.INDEX_MASK
	return live.columns_of(ping, source).merged(_Wire.to_columns([row]), true)
