@tool
extends RefCounted
## The news of pings that the core has yet to hear.

const _Checks := preload("checks.gd")
const _PingFields := preload("ping_fields.gd")
const _Places := preload("places.gd")
const _Wire := preload("../bridge/wire.gd")

# Most pings differ only in these six columns, which are filled as the pings come.
var _ids := PackedInt64Array()
var _type_ids := PackedInt64Array()
var _sources := PackedInt64Array()
var _spaces := PackedInt64Array()
var _positions := PackedVector3Array()
var _radii := PackedFloat32Array()

var _detailed: Array[Dictionary] = []
var _payloads: Dictionary[int, Dictionary] = {}
var _reshaped: Dictionary[int, Ping] = {}
var _cancelled := PackedInt64Array()


func add_plain(id: int, type_id: int, source: int, space: int, at: Vector3, radius: float) -> void:
	if _sources.size() < _ids.size():
		_fill_in_sourceless()
	_ids.append(id)
	_type_ids.append(type_id)
	_sources.append(source)
	_spaces.append(space)
	_positions.append(at)
	_radii.append(radius)


## It lies in the root viewport's world, which is looked up once for all of them.
func add_sourceless(id: int, type_id: int, at: Vector3, radius: float) -> void:
	_ids.append(id)
	_type_ids.append(type_id)
	_positions.append(at)
	_radii.append(radius)


func add_detailed(row: Dictionary) -> void:
	_detailed.append(row)


func describe(ping: Ping) -> void:
	var payload := _PingFields.own(ping)
	for field: String in payload:
		payload[field] = str(payload[field]).left(200)
	if not payload.is_empty():
		_payloads[ping._id] = payload


func reshape(ping: Ping) -> void:
	_reshaped[ping._id] = ping


func forget_reshape(id: int) -> void:
	_reshaped.erase(id)


func cancel(id: int) -> void:
	_cancelled.append(id)


func flush(wire: _Wire) -> void:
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
			var ping := _reshaped[id]
			rows.append(
				{id = id, position = ping.position, radius = _Checks.as_radius(ping.radius)}
			)
		wire.queue("ReshapePings", _Wire.to_columns(rows))
		_reshaped = {}
	if not _cancelled.is_empty():
		wire.queue("Cancel", {id = _cancelled})
		_cancelled = PackedInt64Array()


func _fill_in_sourceless() -> void:
	var spaces := PackedInt64Array()
	spaces.resize(_ids.size() - _spaces.size())
	spaces.fill(_Places.space_of(null, false))
	_spaces.append_array(spaces)
	_sources.resize(_ids.size())


func _flush_plain(wire: _Wire) -> void:
	if _sources.size() < _ids.size():
		_fill_in_sourceless()
	var columns := {id = _ids, type = _type_ids, source = _sources, space = _spaces}
	columns.position = _positions
	columns.radius = _radii
	wire.queue("Emit", columns)
	_ids = PackedInt64Array()
	_type_ids = PackedInt64Array()
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
	_positions = PackedVector3Array()
	_radii = PackedFloat32Array()
