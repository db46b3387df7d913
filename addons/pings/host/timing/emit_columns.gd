@tool
extends RefCounted
## Pings as the columns of Emit, or of ReshapePings, which has fewer.
##
## Every ping fills four. Any other is left out until a ping needs it. Its twin is native/columns.c.

const _AddedFields := preload("../tables/added_fields.gd")
const _Anchors := preload("../tables/anchors.gd")
const _Fields := preload("../../protocol/fields.gd")
const _PingFields := preload("../tables/ping_fields.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Places := preload("../tables/places.gd")
const _Wire := preload("../../bridge/wire.gd")

# Stands for the root viewport's world, which is looked up once for all the pings in it.
const _ROOT_SPACE := -1
const _UNEXPORTED := {
	source = 0, space = _ROOT_SPACE, is_2d = false, placed = true, cause = 0, echo = 0
}
# Columns shrink when they are this much longer than a step needs, and several times as long.
const _ROOMY := 1024

static var _defaults := _Fields.PING.merged(_UNEXPORTED).merged(_AddedFields.columns("Emit"))

var size := 0
## All columns have one length, which is kept from step to step and may exceed [member size].
var ids := PackedInt64Array()
var type_ids := PackedInt64Array()
var positions := PackedVector3Array()
var radii := PackedFloat32Array()
var optional: Dictionary[StringName, Variant] = {}
var field_of_bit := _Fields.PING_FIELD_OF_BIT
## By the instance id of the type's script.
var id_of_type := {}

var _types: _PingTypes
var _anchors: _Anchors
var _added_names: Dictionary[int, Array] = {}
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
	if size == ids.size():
		_resize(2 * size + 1)
	ids[size] = id
	type_ids[size] = id_of_type[type_key]
	positions[size] = ping.position
	radii[size] = ping.radius
	size += 1
	while field_bits:
		var name: StringName = field_of_bit[field_bits & -field_bits]
		field_bits &= field_bits - 1
		put(name, ping[name])


## Gives the newest ping its source and its space. Without this it has none, and the root's 3D one.
func put_source(source: Object, is_2d: bool) -> void:
	put(&"source", _anchors.anchor_of(source).id if source else 0)
	var node := source as Node3D
	if node and not is_2d and node.is_inside_tree():  # As below, without two calls.
		put(&"space", node.get_viewport().find_world_3d().get_instance_id())
	else:
		put(&"space", _Places.space_of(source, is_2d))


## Sets an optional column of the newest ping.
func put(name: StringName, value: Variant) -> void:
	if name not in optional:
		optional[name] = _filled(name, _defaults[name], ids.size())
	optional[name].set(size - 1, value)


## Those of the newest ping.
func put_added_fields(ping: Ping) -> void:
	var type_id := type_ids[size - 1]
	if not _added_names.has(type_id):
		_added_names[type_id] = _AddedFields.names_in("Emit", ping)
	for name: StringName in _added_names[type_id]:
		if ping[name] != _defaults[name]:
			put(name, ping[name])


## Gives the newest ping a source that the core doesn't know, which counts as one that is gone.
func put_freed_source() -> void:
	put(&"source", -1)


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
	var root_space := _Places.space_of(null, false)
	if &"space" in optional:
		_replace(optional.space, _ROOT_SPACE, root_space)
	else:
		columns.space = _filled(&"space", root_space, size)
	for name in optional:
		columns[name] = optional[name].slice(0, size)
	for name in without:
		columns.erase(name)
	optional.clear()
	if ids.size() > 8 * size + _ROOMY:
		_resize(ids.size() >> 1)
	size = 0
	return columns


func _resize(length: int) -> void:
	for name in optional:
		optional[name].append_array(_filled(name, _defaults[name], length - ids.size()))
	for column: Variant in [ids, type_ids, positions, radii]:
		column.resize(length)


func _replace(column: PackedInt64Array, old: int, value: int) -> void:
	var row := column.find(old)
	while row >= 0 and row < size:
		column[row] = value
		row = column.find(old, row)


static func _filled(name: StringName, value: Variant, length: int) -> Variant:
	var column: Variant = type_convert([], _Fields.EMIT_PACKED[name])
	column.resize(length)
	column.fill(value)
	return column
