@tool
extends RefCounted
## Pings as the columns of Emit, or of ReshapePings, which has fewer.
##
## Every ping fills four. Any other is left out until a ping needs it, and lags behind while pings
## have its default.

const _AddedFields := preload("../tables/added_fields.gd")
const _Anchors := preload("../tables/anchors.gd")
const _Fields := preload("../../protocol/fields.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Places := preload("../tables/places.gd")
const _Wire := preload("../../bridge/wire.gd")

const _UNEXPORTED := {is_2d = false, placed = true, cause = 0, echo = 0}

static var _defaults := _Fields.PING.merged(_UNEXPORTED).merged(_AddedFields.columns("Emit"))

var _types: _PingTypes
var _anchors: _Anchors
var _last_type: Variant
var _last_type_id := 0

var _ids := PackedInt64Array()
var _type_ids := PackedInt64Array()
var _positions := PackedVector3Array()
var _radii := PackedFloat32Array()
var _sources := PackedInt64Array()
var _spaces := PackedInt64Array()
var _optional: Dictionary[StringName, Variant] = {}
var _payloads: Dictionary[int, Dictionary] = {}


func _init(types: _PingTypes, anchors: _Anchors) -> void:
	_types = types
	_anchors = anchors


## An empty one, for pings that go to the core by themselves.
func another() -> RefCounted:
	return new(_types, _anchors)


func add(ping: Ping, id: int, source: Object, is_2d: bool) -> void:
	var type: Variant = ping.get_script()
	if type != _last_type:
		_last_type = type
		_last_type_id = _types.id_of(type)
	if source or is_2d:
		if _sources.size() < _ids.size():
			_fill_in_sourceless()
		_sources.append(_anchors.anchor_of(source).id if source else 0)
		var node := source as Node3D
		if node and not is_2d and node.is_inside_tree():  # As below, without two calls.
			_spaces.append(node.get_viewport().find_world_3d().get_instance_id())
		else:
			_spaces.append(_Places.space_of(source, is_2d))
	_ids.append(id)
	_type_ids.append(_last_type_id)
	_positions.append(ping.position)
	_radii.append(ping.radius)


## Sets an optional column of the newest ping, at most once.
func put(name: StringName, value: Variant) -> void:
	if not _optional.has(name):
		_optional[name] = type_convert([], _Fields.EMIT_PACKED[name])
	var column: Variant = _optional[name]
	if column.size() < _ids.size() - 1:
		_pad(column, _defaults[name], _ids.size() - 1)
	column.append(value)


## Adds the options that the newest ping has set.
func put_options(ping: Ping) -> void:
	for name: StringName in _Fields.PING:
		if ping[name] != _Fields.PING[name] and name != &"radius":
			put(name, ping[name])
	if "Emit" in _Fields.ADDED:
		var added := _AddedFields.columns("Emit", ping)
		for name: StringName in added:
			if added[name] != _defaults[name]:
				put(name, added[name])


## Gives the newest ping a source that the core doesn't know, which counts as one that is gone.
func put_freed_source() -> void:
	_fill_in_sourceless()
	_sources[-1] = -1


## Has the fields that the game has added to a ping go to the core's history.
func describe(ping: Ping, id: int) -> void:
	var payload := _PingFields.own(ping)
	for field: String in payload:
		payload[field] = str(payload[field]).left(200)
	if not payload.is_empty():
		_payloads[id] = payload


func has_any() -> bool:
	return _ids or _payloads


func flush(wire: _Wire) -> void:
	if not _payloads.is_empty():
		wire.queue("DescribePings", {id = _payloads.keys(), payload = _payloads.values()})
		_payloads = {}
	if not _ids.is_empty():
		wire.queue("Emit", take())


## Returns the columns, and starts again with none.
func take(without: Array[StringName] = []) -> Dictionary:
	var columns := {id = _ids, type = _type_ids, position = _positions, radius = _radii}
	if not _sources.is_empty():
		columns.source = _sources
	if _sources.size() < _ids.size():
		_fill_in_sourceless()
	columns.space = _spaces
	for name in _optional:
		_pad(_optional[name], _defaults[name], _ids.size())
	columns.merge(_optional)
	for name in without:
		columns.erase(name)
	_ids = PackedInt64Array()
	_type_ids = PackedInt64Array()
	_positions = PackedVector3Array()
	_radii = PackedFloat32Array()
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
	_optional.clear()
	return columns


# They lie in the root viewport's world, which is looked up once for all of them.
func _fill_in_sourceless() -> void:
	_pad(_spaces, _Places.space_of(null, false), _ids.size())
	_sources.resize(_ids.size())


static func _pad(column: Variant, value: Variant, size: int) -> void:
	var padding: Variant = column.slice(0, 0)
	padding.resize(size - column.size())
	padding.fill(value)
	column.append_array(padding)
