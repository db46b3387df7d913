@tool
extends RefCounted
## What Godot knows of a network's types and nodes.

const _Checks := preload("../protocol/checks.gd")
const _Constructors := preload("../host/base/constructors.gd")
const _Fields := preload("../protocol/fields.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")

const _STAY_HERE: Array[int] = [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]
const _TEXTS: Array[int] = [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]

var own_id: int
var is_server: bool
var replications: Array[PingReplication] = []
var index_of: Dictionary[Script, int] = {}

var _root: Node
# By type, then by field: its declared Variant type, and its default.
var _fields: Array[Dictionary] = []


func _init(network: Node) -> void:
	own_id = network.multiplayer.get_unique_id()
	is_server = network.get_multiplayer_authority() == own_id
	var root_path: Variant = network.multiplayer.get(&"root_path")
	_root = network.get_node(root_path) if root_path else network.get_tree().root
	for each: PingReplication in network.replications:
		if not _PingTypes.check("the type of each of replications", each.type if each else null):
			continue
		if _Constructors.needs_arguments(each.type):
			_Checks.fail(_PingTypes.preset_trouble(each.type))
		else:
			index_of[each.type] = replications.size()
			replications.append(each)
			_fields.append(_fields_of(each.type))


## Whether a value can be given to something of a Variant type. A typed container's example says
## what it holds.
static func fits(value: Variant, type: int, example: Variant = null) -> bool:
	if type == TYPE_NIL or type in _TEXTS and typeof(value) in _TEXTS:
		return true
	if typeof(value) != type:
		return type == TYPE_FLOAT and value is int
	if example is Array:
		return value.all(fits.bind(example.get_typed_builtin()))
	if example is Dictionary:
		var keys_fit: bool = value.keys().all(fits.bind(example.get_typed_key_builtin()))
		return keys_fit and value.values().all(fits.bind(example.get_typed_value_builtin()))
	return true


func describe() -> Array:
	var types := []
	for index in replications.size():
		var each := replications[index]
		var defaults := {}
		for field: String in _fields[index]:
			defaults[field] = _fields[index][field][1]
		var terms := {reliable = each.reliable, near_only = each.near_only}
		terms.merge({from_clients = each.from_clients, defaults = defaults})
		# The key first, since until it has been sought a debug build may name a class by an alias.
		terms.merge({key = _PingTypes.key_of(each.type), name = _PingTypes.name_of(each.type)})
		types.append(terms)
	return types


func values_of(ping: Ping) -> Dictionary:
	var values := {}
	for field: String in _fields[index_of[ping.get_script()]]:
		values[field] = ping.get(field)
	return values


func field_fits(type: int, field: String, value: Variant) -> bool:
	return fits(value, _fields[type][field][0], _fields[type][field][1])


## Empty for whatever is no node under the multiplayer root.
func path_of(object: Object) -> String:
	var is_below: bool = object is Node and _root.is_ancestor_of(object)
	return str(_root.get_path_to(object)) if is_below else ""


func node_at(path: String) -> Node:
	return _root.get_node_or_null(path) if path else null


static func _fields_of(type: Script) -> Dictionary:
	var fresh: Ping = type.new()
	var names := Array(_PingFields.own_names(type)) + _Fields.PING.keys().slice(1)
	var fields := {}
	for property in type.get_script_property_list():
		if property.name in names and property.type not in _STAY_HERE:
			fields[property.name] = [property.type, fresh.get(property.name)]
	return fields
