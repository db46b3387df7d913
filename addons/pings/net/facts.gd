@tool
extends RefCounted
## What Godot knows of a connection's types, nodes and time.

const _Checks := preload("../protocol/checks.gd")
const _Constructors := preload("../host/base/constructors.gd")
const _Fields := preload("../protocol/fields.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")
const _Places := preload("../host/tables/places.gd")

const _STAY_HERE: Array[int] = [TYPE_OBJECT, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID]
const _TEXTS: Array[int] = [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]

var own_id: int
var is_server: bool
## The sound ones among the network's PingReplications. A type goes by its index here.
var replications: Array[Resource] = []
var index_of: Dictionary[Script, int] = {}
## How far loads have moved the clock. Python's times run on as if they hadn't.
var clock_shift := 0.0
## The tables of pings_py/bridge/net/rules.py, and the pace of packing.py.
var terms := {sent_pings = [], allowed_calls = []}

var _root: Node
# By type, then by field.
var _defaults: Array[Dictionary] = []
var _variant_types: Array[Dictionary] = []


func _init(network: Node) -> void:
	own_id = network.multiplayer.get_unique_id()
	is_server = network.get_multiplayer_authority() == own_id
	var root_path: Variant = network.multiplayer.get(&"root_path")
	_root = network.get_node(root_path) if root_path else network.get_tree().root
	for each: Resource in network.replications:
		if not _PingTypes.check("the type of each of replications", each.type if each else null):
			continue
		if _Constructors.needs_arguments(each.type):
			_Checks.fail(_PingTypes.preset_trouble(each.type))
		else:
			_add(each)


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


static func is_in_tree(object: Object) -> bool:
	return object is Node and object.is_inside_tree()


## Null for whatever is no node in the tree.
static func describe_source(source: Object) -> Variant:
	if not is_in_tree(source):
		return null
	var position: Variant = _Places.position_of(source) if _Places.has_place(source) else null
	return {owner = source.get_multiplayer_authority(), position = position}


func describe_types() -> Array:
	var types := []
	for each in replications:
		# The key first, since until it has been sought a debug build may name a class by an alias.
		var type := {key = _PingTypes.key_of(each.type), name = _PingTypes.name_of(each.type)}
		type.merge({reliable = each.reliable, near_only = each.near_only})
		type.merge({from_clients = each.from_clients, defaults = _defaults[types.size()]})
		types.append(type)
	return types


func values_of(ping: Ping) -> Dictionary:
	var values := {}
	for field: String in _defaults[index_of[ping.get_script()]]:
		values[field] = ping.get(field)
	return values


func field_fits(type: int, field: String, value: Variant) -> bool:
	return fits(value, _variant_types[type][field], _defaults[type][field])


## Empty for whatever is no node under the multiplayer root.
func path_of(object: Object) -> String:
	var is_below: bool = object is Node and _root.is_ancestor_of(object)
	return str(_root.get_path_to(object)) if is_below else ""


func node_at(path: String) -> Node:
	return _root.get_node_or_null(path) if path else null


func _add(replication: Resource) -> void:
	var type: Script = replication.type
	index_of[type] = replications.size()
	replications.append(replication)
	_defaults.append({})
	_variant_types.append({})
	var fresh: Ping = type.new()
	var names := Array(_PingFields.own_names(type)) + _Fields.PING.keys()
	names.erase(&"radius")  # It travels with the position.
	for property in type.get_script_property_list():
		if property.name in names and property.type not in _STAY_HERE:
			_defaults[-1][property.name] = fresh.get(property.name)
			_variant_types[-1][property.name] = property.type
