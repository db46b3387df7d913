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

## native/emit.c does what [method add] does, for a type that is in [member id_of_type].
var size := 0
## These four keep their length from one step to the next, and may be longer.
var ids := PackedInt64Array()
var type_ids := PackedInt64Array()
var positions := PackedVector3Array()
var radii := PackedFloat32Array()
## The pings by row whose other fields [method read_fields] has yet to read, and those fields' bits.
var unread := {}
var unread_bits := 0
## By the instance id of the type's script.
var id_of_type := {}

var _types: _PingTypes
var _anchors: _Anchors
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


## [param field_bits] says which of its other fields to send.
func add(ping: Ping, id: int, field_bits := 0) -> void:
	var type: Script = ping.get_script()
	var type_key := type.get_instance_id()
	if type_key not in id_of_type:
		id_of_type[type_key] = _types.id_of(type)
	if field_bits:
		unread[size] = ping
		unread_bits |= field_bits
	if size == ids.size():
		for column: Variant in [ids, type_ids, positions, radii]:
			column.resize(2 * size + 1)
	ids[size] = id
	type_ids[size] = id_of_type[type_key]
	positions[size] = ping.position
	radii[size] = ping.radius
	size += 1


## Gives the newest ping its source and its space. Without this it has none, and the root's 3D one.
func put_source(source: Object, is_2d: bool) -> void:
	if _sources.size() < size - 1:
		_fill_in_sourceless(size - 1)
	_sources.append(_anchors.anchor_of(source).id if source else 0)
	var node := source as Node3D
	if node and not is_2d and node.is_inside_tree():  # As below, without two calls.
		_spaces.append(node.get_viewport().find_world_3d().get_instance_id())
	else:
		_spaces.append(_Places.space_of(source, is_2d))


## Sets an optional column of the newest ping.
func put(name: StringName, value: Variant) -> void:
	_full_column(name).set(size - 1, value)


## A column at a time costs less than a ping at a time. A live ping's fields can't change, so this
## can wait until one is about to end.
func read_fields() -> void:
	while unread_bits:
		var name: StringName = _Fields.PING_FIELD_OF_BIT[unread_bits & -unread_bits]
		unread_bits &= unread_bits - 1
		var column: Variant = _full_column(name)
		for row: int in unread:
			column.set(row, unread[row][name])
	unread.clear()


func put_added_fields(ping: Ping) -> void:
	var added := _AddedFields.columns("Emit", ping)
	for name: StringName in added:
		if added[name] != _defaults[name]:
			put(name, added[name])


## Gives the newest ping a source that the core doesn't know, which counts as one that is gone.
func put_freed_source() -> void:
	_fill_in_sourceless(size)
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
	if size:
		wire.queue("Emit", take())


## Returns the columns, and starts again with none.
func take(without: Array[StringName] = []) -> Dictionary:
	var columns := {
		id = ids.slice(0, size),
		type = type_ids.slice(0, size),
		position = positions.slice(0, size),
		radius = radii.slice(0, size)
	}
	if not _sources.is_empty():
		columns.source = _sources
	if _sources.size() < size:
		_fill_in_sourceless(size)
	columns.space = _spaces
	if unread:
		read_fields()
	for name in _optional:
		columns[name] = _full_column(name)
	for name in without:
		columns.erase(name)
	size = 0
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
	_optional.clear()
	return columns


# They lie in the root viewport's world, which is looked up once for all of them.
func _fill_in_sourceless(rows: int) -> void:
	_pad(_spaces, _Places.space_of(null, false), rows)
	_sources.resize(rows)


# An optional column, with its default for each ping that it had no row for.
func _full_column(name: StringName) -> Variant:
	if name not in _optional:
		_optional[name] = type_convert([], _Fields.EMIT_PACKED[name])
	_pad(_optional[name], _defaults[name], size)
	return _optional[name]


static func _pad(column: Variant, value: Variant, rows: int) -> void:
	var missing: int = rows - column.size()
	if missing == 1:
		column.append(value)
	elif missing:
		var padding: Variant = column.slice(0, 0)
		padding.resize(missing)
		padding.fill(value)
		column.append_array(padding)
