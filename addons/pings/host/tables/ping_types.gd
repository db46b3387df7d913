@tool
extends RefCounted
## Ping types, which are scripts: their ids in the core, and their names.

const _Checks := preload("../../protocol/checks.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Constructors := preload("../base/constructors.gd")
const _InnerClasses := preload("inner_classes.gd")
const _Wire := preload("../../bridge/wire.gd")

const UNNAMED := "an unnamed ping type"
# By the name of a base type.
const _SENSES: Dictionary[StringName, int] = {
	&"PingSight": _Constants.RaySense.SIGHT, &"PingScent": _Constants.RaySense.SCENT
}

var ids: Dictionary[Script, int] = {}

var _wire: _Wire
var _names: Dictionary[Script, String] = {}


func _init(wire: _Wire) -> void:
	_wire = wire


static func is_type(value: Variant) -> bool:
	return is_instance_valid(value) and value is Script and inherits(value, Ping)


static func check(field: String, value: Variant) -> bool:
	if is_type(value):
		return true
	var given: String = name_of(value) if value is Script else str(value)
	return _Checks.fail("%s must be Ping or a script that extends it, not %s." % [field, given])


static func inherits(type: Script, base: Script) -> bool:
	if type and type.has_meta(&"python_bases"):
		return type == base or base in bases_of(type)
	while type and type != base:
		type = base_of(type)
	return type != null


static func base_of(type: Script) -> Script:
	return (
		type.get_meta(&"python_base") if type.has_meta(&"python_base") else type.get_base_script()
	)


## All the types above it, nearest first. A Python type can have several direct bases.
static func bases_of(type: Script) -> Array:
	if type.has_meta(&"python_bases"):
		return type.get_meta(&"python_bases")
	var base := base_of(type)
	return [base] + bases_of(base) if base else []


## The paths of the global classes that are ping types, by name. It loads no script.
static func global_paths() -> Dictionary[String, String]:
	var classes := ProjectSettings.get_global_class_list()
	var paths: Dictionary[String, String] = {}
	var known := -1
	while known < paths.size():
		known = paths.size()
		for global in classes:
			if global["class"] == "Ping" or paths.has(str(global.base)):
				paths[str(global["class"])] = global.path
	return paths


## For people to read. Two types may share it.
static func name_of(type: Script) -> String:
	if not type.get_global_name().is_empty():
		return type.get_global_name()
	if type.has_meta(&"python_base"):
		return type.resource_name
	if not type.resource_path.is_empty():
		return type.resource_path.get_file()
	var inner_name := _InnerClasses.name_of(type)
	return inner_name if inner_name else UNNAMED


## Tells a type from all others, alike in the editor and in every export. A global class goes by its
## name, so that its file may move. For the main thread.
static func key_of(type: Script) -> String:
	if not type.get_global_name().is_empty():
		return type.get_global_name()
	if type.has_meta(&"python_base"):
		return type.get_meta(&"python_key", type.resource_name)
	if not type.resource_path.is_empty():
		return type.resource_path
	if type.has_source_code():
		return "source " + type.source_code.md5_text()
	var outer := _InnerClasses.outer_of(type)
	return "%s:%s" % [key_of(outer), _InnerClasses.name_of(type)] if outer else UNNAMED


## Says what is wrong with a type's presets, or nothing.
static func preset_trouble(type: Script) -> String:
	if _Constructors.needs_arguments(type):
		return "the _init of %s needs arguments, so it can't be copied." % name_of(type)
	if type.is_tool() or _Constructors.init_of(type).is_empty():
		return ""
	var text := "%s has an _init but is not a @tool script, so its presets can run with other"
	return text % name_of(type) + " values than the inspector shows. Add @tool as its first line."


func id_of(type: Script) -> int:
	if not ids.has(type):
		var lineage := PackedInt64Array()
		for base: Script in bases_of(type):
			lineage.append(id_of(base))
		var id := (ids.size() + 1) << _Constants.INDEX_BITS | ids.size()
		ids[type] = id
		lineage.append(id)
		_names[type] = name_of(type)
		_wire.queue("PutTypes", _columns_of(type, lineage))
	return ids[type]


## The name that the type had when it was first used.
func known_name(type: Script) -> String:
	return _names[type] if _names.has(type) else name_of(type)


func _columns_of(type: Script, lineage: PackedInt64Array) -> Dictionary:
	var columns := {id = [ids[type]], name = [_names[type]], lineage = [lineage]}
	for base: Script in [type] + bases_of(type):
		if _SENSES.has(base.get_global_name()):
			columns.sense = [_SENSES[base.get_global_name()]]
	return columns
