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

## native/emit.c adds to these four itself, for a type that is in [member id_of_type].
var ids := PackedInt64Array()
var type_ids := PackedInt64Array()
var positions := PackedVector3Array()
var radii := PackedFloat32Array()
var id_of_type: Dictionary[Script, int]

var _types: _PingTypes
var _anchors: _Anchors
var _sources := PackedInt64Array()
var _spaces := PackedInt64Array()
var _optional: Dictionary[StringName, Variant] = {}
var _payloads: Dictionary[int, Dictionary] = {}


func _init(types: _PingTypes, anchors: _Anchors) -> void:
	_types = types
	_anchors = anchors
	id_of_type = types.ids


## An empty one, for pings that go to the core by themselves.
func another() -> RefCounted:
	return new(_types, _anchors)


func add(ping: Ping, id: int) -> void:
	ids.append(id)
	type_ids.append(_types.id_of(ping.get_script()))
	positions.append(ping.position)
	radii.append(ping.radius)


## Gives the newest ping its source and its space. Without this it has none, and the root's 3D one.
func put_source(source: Object, is_2d: bool) -> void:
	if _sources.size() < ids.size() - 1:
		_fill_in_sourceless(ids.size() - 1)
	_sources.append(_anchors.anchor_of(source).id if source else 0)
	var node := source as Node3D
	if node and not is_2d and node.is_inside_tree():  # As below, without two calls.
		_spaces.append(node.get_viewport().find_world_3d().get_instance_id())
	else:
		_spaces.append(_Places.space_of(source, is_2d))


## Sets an optional column of the newest ping, at most once.
func put(name: StringName, value: Variant) -> void:
	if not _optional.has(name):
		_optional[name] = type_convert([], _Fields.EMIT_PACKED[name])
	var column: Variant = _optional[name]
	if column.size() < ids.size() - 1:
		_pad(column, _defaults[name], ids.size() - 1)
	column.append(value)


## Adds the newest ping's fields that have these bits.
func put_fields(ping: Ping, bits: int) -> void:
	while bits:
		var name: StringName = _Fields.PING_FIELD_OF_BIT[bits & -bits]
		bits &= bits - 1
		if ping[name] != _Fields.PING[name]:
			put(name, ping[name])


func put_added_fields(ping: Ping) -> void:
	var added := _AddedFields.columns("Emit", ping)
	for name: StringName in added:
		if added[name] != _defaults[name]:
			put(name, added[name])


## Gives the newest ping a source that the core doesn't know, which counts as one that is gone.
func put_freed_source() -> void:
	_fill_in_sourceless(ids.size())
	_sources[-1] = -1


## Has the fields that the game has added to a ping go to the core's history.
func describe(ping: Ping, id: int) -> void:
	var payload := _PingFields.own(ping)
	for field: String in payload:
		payload[field] = str(payload[field]).left(200)
	if not payload.is_empty():
		_payloads[id] = payload


func flush(wire: _Wire) -> void:
	if not _payloads.is_empty():
		wire.queue("DescribePings", {id = _payloads.keys(), payload = _payloads.values()})
		_payloads = {}
	if not ids.is_empty():
		wire.queue("Emit", take())


## Returns the columns, and starts again with none.
func take(without: Array[StringName] = []) -> Dictionary:
	var columns := {id = ids, type = type_ids, position = positions, radius = radii}
	if not _sources.is_empty():
		columns.source = _sources
	if _sources.size() < ids.size():
		_fill_in_sourceless(ids.size())
	columns.space = _spaces
	for name in _optional:
		_pad(_optional[name], _defaults[name], ids.size())
	columns.merge(_optional)
	for name in without:
		columns.erase(name)
	ids = PackedInt64Array()
	type_ids = PackedInt64Array()
	positions = PackedVector3Array()
	radii = PackedFloat32Array()
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
	_optional.clear()
	return columns


# They lie in the root viewport's world, which is looked up once for all of them.
func _fill_in_sourceless(size: int) -> void:
	_pad(_spaces, _Places.space_of(null, false), size)
	_sources.resize(size)


static func _pad(column: Variant, value: Variant, size: int) -> void:
	var padding: Variant = column.slice(0, 0)
	padding.resize(size - column.size())
	padding.fill(value)
	column.append_array(padding)
