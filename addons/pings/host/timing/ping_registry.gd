@tool
extends RefCounted
## The live pings' ids, and what the core has yet to hear of them.

const _Checks := preload("../../protocol/checks.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _Places := preload("../tables/places.gd")
const _Registry := preload("../tables/registry.gd")
const _Wire := preload("../../bridge/wire.gd")

## The pings by id, oldest first. Typed as such, adding one would take twice as long.
var by_id: Dictionary[int, Variant] = {}
## How many pings have been given an id.
var serial := 0

var _slot_count := 0
var _free_slots := []
var _ended_slots := []

# Most new pings differ only in these six columns, which are filled as the pings come. The last two
# lag behind while pings have no source.
var _ids := PackedInt64Array()
var _type_ids := PackedInt64Array()
var _positions := PackedVector3Array()
var _radii := PackedFloat32Array()
var _sources := PackedInt64Array()
var _spaces := PackedInt64Array()

var _detailed: Array[Dictionary] = []
var _payloads: Dictionary[int, Dictionary] = {}
var _reshaped: Dictionary[int, Ping] = {}
var _cancelled := PackedInt64Array()


## For a ping that the core has ended, or will on hearing of it. native/deliver.c has a twin.
func end(ping: Ping) -> void:
	var id := ping._id
	by_id.erase(id)
	_ended_slots.append(id & _Registry.INDEX_MASK)
	ping._id = -id
	ping.emit_signal(&"ended")


func _add_slot() -> void:
	_free_slots.append(_slot_count)
	_slot_count += 1


func _recycle() -> void:
	_free_slots.append_array(_ended_slots)
	_ended_slots.clear()


# Comes before the ping's other columns.
func _add_source(anchor_id: int, space: int) -> void:
	if _sources.size() < _ids.size():
		_fill_in_sourceless()
	_sources.append(anchor_id)
	_spaces.append(space)


func _describe(ping: Ping) -> void:
	var payload := _PingFields.own(ping)
	for field: String in payload:
		payload[field] = str(payload[field]).left(200)
	if not payload.is_empty():
		_payloads[ping._id] = payload


func _flush_news(wire: _Wire) -> void:
	if not _payloads.is_empty():
		wire.queue("DescribePings", {id = _payloads.keys(), payload = _payloads.values()})
		_payloads = {}
	if not _ids.is_empty():
		_flush_plain(wire)
	if not _detailed.is_empty():
		wire.queue("Emit", _Wire.to_columns(_detailed))
		_detailed = []
	if not _reshaped.is_empty():
		var rows: Array[Dictionary] = []
		for id in _reshaped:
			rows.append(_shape_of(id, _reshaped[id]))
		wire.queue("ReshapePings", _Wire.to_columns(rows))
		_reshaped = {}
	if not _cancelled.is_empty():
		wire.queue("Cancel", {id = _cancelled})
		_cancelled = PackedInt64Array()


static func _shape_of(id: int, ping: Ping) -> Dictionary:
	return {id = id, position = ping.position, radius = _Checks.as_radius(ping.radius)}


# They lie in the root viewport's world, which is looked up once for all of them.
func _fill_in_sourceless() -> void:
	var spaces := PackedInt64Array()
	spaces.resize(_ids.size() - _spaces.size())
	spaces.fill(_Places.space_of(null, false))
	_spaces.append_array(spaces)
	_sources.resize(_ids.size())


func _flush_plain(wire: _Wire) -> void:
	var columns := {id = _ids, type = _type_ids, position = _positions, radius = _radii}
	if not _sources.is_empty():
		columns.source = _sources
	if _sources.size() < _ids.size():
		_fill_in_sourceless()
	columns.space = _spaces
	wire.queue("Emit", columns)
	_ids = PackedInt64Array()
	_type_ids = PackedInt64Array()
	_positions = PackedVector3Array()
	_radii = PackedFloat32Array()
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
