@tool
extends RefCounted
## The scripts that stand for ping types in Python files, and the keys that Python knows types by.
##
## A Python type with the name of a global class is that class. For any other a script is made, with
## its key as the metadata [code]python_key[/code].

const _Checks := preload("../../protocol/checks.gd")
const _Constructors := preload("../base/constructors.gd")
const _PingTypes := preload("../tables/ping_types.gd")

# Python's names for its fields must not trip a project that treats warnings as errors.
const _SOURCE := """@tool
extends "%s"
@warning_ignore_start("confusable_identifier", "shadowed_global_identifier")
@warning_ignore_start("unused_private_class_variable")
%s
func _init() -> void:
	%s
	preload("res://addons/pings/host/components/defaults.gd").give_to(self)
"""

var _by_key: Dictionary[String, Script] = {"Ping": Ping}
var _keys: Dictionary[Script, String] = {Ping: "Ping"}
var _global_paths: Dictionary[String, String] = {}


## Null if Python's description of it was refused.
func of_key(key: String) -> Script:
	return _by_key.get(key)


## The key and the name of the type and of each of its bases.
func lineage_of(type: Script) -> Array:
	var lineage := []
	while type:
		var key: String = _keys.get(type, "#%d" % type.get_instance_id())
		_by_key[key] = type
		lineage.append([key, _PingTypes.name_of(type)])
		type = _PingTypes.base_of(type)
	return lineage


## Takes the keys of all the types above it, nearest first, which have been declared.
func declare(key: String, name: String, base_keys: Array, defaults: Dictionary) -> void:
	if _by_key.has(key) or not _by_key.has_all(base_keys):
		return
	if _global_paths.is_empty():
		for global in ProjectSettings.get_global_class_list():
			_global_paths[str(global["class"])] = global.path
	if key.begins_with("pings_py.api.") and name != "Ping":
		name = "Ping" + name  # Our own Sound is PingSound here.
	var script: Script
	if _global_paths.has(name) and name != "Ping":
		script = load(_global_paths[name])
		if not _PingTypes.check("the class that Python's %s is named after" % name, script):
			return
	else:
		script = _make(key, name, base_keys.map(of_key), defaults)
	if script:
		_by_key[key] = script
		_keys.get_or_add(script, key)


static func _make(key: String, name: String, bases: Array, defaults: Dictionary) -> Script:
	# A script can only extend one file, so its metadata keeps the true lineage.
	var on_disk: Script = bases.filter(func(base: Script) -> bool: return base.resource_path != "")[0]
	var ancestors := {}
	for base: Script in bases:
		ancestors[base] = true
	var above := on_disk
	while above:
		ancestors[above] = true
		above = above.get_base_script()
	var inherited := on_disk.get_script_property_list().map(
		func(property: Dictionary) -> String: return property.name
	)
	var variables := PackedStringArray()
	for field: String in defaults:
		if field not in inherited and field.is_valid_unicode_identifier():
			variables.append("@export_storage var %s: Variant" % field)
	var script := GDScript.new()
	var call_base := "super()" if _Constructors.init_of(on_disk) else "pass"
	script.source_code = (
		_SOURCE % [on_disk.resource_path.c_escape(), "\n".join(variables), call_base]
	)
	script.resource_name = name
	script.set_meta(&"defaults", defaults)
	script.set_meta(&"python_key", key)
	script.set_meta(&"python_base", bases[0])
	script.set_meta(&"python_bases", ancestors.keys())
	if script.reload() == OK:
		return script
	_Checks.fail("a field of Python's %s has a name that GDScript or Resource reserves." % name)
	return null
