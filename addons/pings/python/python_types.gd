@tool
extends RefCounted
## The scripts that stand for ping types in Python files.
##
## A Python type with the name of a global class is that class. For any other a script is made.

const _Checks := preload("../runtime/checks.gd")
const _PingFields := preload("../runtime/ping_fields.gd")
const _PingTypes := preload("../runtime/ping_types.gd")

const _SOURCE := """extends "%s"
%s
func _init() -> void:
	%s
	for field: String in get_script().get_meta(&"defaults"):
		var value: Variant = get_script().get_meta(&"defaults")[field]
		preload("res://addons/pings/runtime/ping_fields.gd").assign(
			self, field, value.duplicate(true) if value is Array or value is Dictionary else value
		)
"""

var _by_name: Dictionary[String, Script] = {"Ping": Ping}


## Null if Python's description of it was refused.
func named(name: String) -> Script:
	return _by_name.get(name)


## Takes a type's name, its base's name and its fields' defaults. Bases come first.
func declare(name: String, base_name: String, defaults: Dictionary) -> void:
	if _by_name.has(name) or not _by_name.has(base_name):
		return
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == name:
			var script := load(global.path)
			if _PingTypes.check("the class that Python's %s is named after" % name, script):
				_by_name[name] = script
			return
	var made := _make(name, _by_name[base_name], defaults)
	if made:
		_by_name[name] = made


static func _make(name: String, base: Script, defaults: Dictionary) -> Script:
	# A script can only extend a file, so among made ones `python_base` keeps the true lineage.
	var on_disk := base
	while on_disk.resource_path.is_empty():
		on_disk = on_disk.get_base_script()
	var inherited := on_disk.get_script_property_list().map(
		func(property: Dictionary) -> String: return property.name
	)
	var variables := PackedStringArray()
	for field: String in defaults:
		if field not in inherited and field.is_valid_unicode_identifier():
			variables.append("@export_storage var %s: Variant" % field)
	var script := GDScript.new()
	var call_base := "super()" if _PingTypes.init_of(on_disk) else "pass"
	script.source_code = (
		"@tool\n" + _SOURCE % [on_disk.resource_path.c_escape(), "\n".join(variables), call_base]
	)
	script.resource_name = name
	script.set_meta(&"defaults", defaults)
	script.set_meta(&"python_base", base)
	if script.reload() == OK:
		return script
	_Checks.fail("a field of Python's %s has a name that GDScript or Resource reserves." % name)
	return null
