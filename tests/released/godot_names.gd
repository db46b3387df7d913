extends Node
## Prints the names that a game can rely on, as JSON in the form of python_names.py.

const ADDON := "res://addons/pings/"
const Exporter := preload(ADDON + "editor/export/export_plugin.gd")
const Fields := preload(ADDON + "protocol/fields.gd")
const Settings := preload(ADDON + "protocol/settings.gd")

const TO_OVERRIDE := ["_update_slot", "_pre_physics_process", "_activation_changed", "_ai_changed"]

var _names := {}


func _ready() -> void:
	for global in ProjectSettings.get_global_class_list():
		if global.path.begins_with(ADDON):
			var script: GDScript = load(global.path)
			var sample: Object = script.new()
			_names[global["class"]] = "class_name, extends " + global.base
			_add_script(global["class"], sample)
			if sample is Node:
				sample.free()
	_add_script("Pings", Pings)
	_add_settings()
	_add_ready_minds()
	for option: String in Exporter._OPTIONS:
		_names["export option pings/" + option] = "option"
	for option: String in Fields.HANDLER:
		_names["option of on " + option] = _text(Fields.HANDLER[option])
	Pings.set_budget(1, &"any")
	var stats := Pings.get_stats()
	for key: String in stats.keys() + stats.categories.any.keys():
		_names["statistic " + key] = "key"
	for monitor in Performance.get_custom_monitor_names():
		_names["monitor " + monitor] = "monitor"
	print("names ", JSON.stringify(_names))
	get_tree().quit()


func _add_script(title: String, sample: Object) -> void:
	var script: GDScript = sample.get_script()
	var uid := ResourceUID.id_to_text(ResourceLoader.get_resource_uid(script.resource_path))
	_names[title + " script"] = "%s %s" % [script.resource_path, uid]
	_names[title + " native base"] = sample.get_class()
	if script.is_tool():
		_names[title + " is a tool"] = "@tool"
	var members := {}
	# From the top down, since a script's lists hold what it inherits and what it overrides.
	var lineage := [script]
	while lineage[0].get_base_script():
		lineage.push_front(lineage[0].get_base_script())
	for each: GDScript in lineage:
		members.merge(_constants(each), true)
		members.merge(_functions(each, title == "Pings"), true)
		for property in each.get_property_list():
			if property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
				members[property.name] = "static var"
	members.merge(_variables(sample), true)
	for member: String in members:
		if not member.begins_with("_") or member in TO_OVERRIDE:
			_names["%s.%s" % [title, member]] = members[member]
		elif title != "Pings":
			_names["%s.%s" % [title, member]] = "private"


func _constants(script: GDScript) -> Dictionary:
	var members := {}
	var constants := script.get_script_constant_map()
	for constant: String in constants:
		var value: Variant = constants[constant]
		members[constant] = "enum" if value is Dictionary else "const " + _text(value)
		for key: String in value if value is Dictionary and constant[0] != "_" else {}:
			members["%s.%s" % [constant, key]] = "= %s" % value[key]
	return members


# An override must fit its method, so only the autoload's may gain optional parameters.
func _functions(script: GDScript, may_grow: bool) -> Dictionary:
	var members := {}
	for about in script.get_script_signal_list():
		members[about.name] = "signal(%s)" % ", ".join(_parameters(about))
	for about in script.get_script_method_list():
		if "@" in about.name or members.has(about.name):
			continue
		var result := _type(about.return, "void")
		if may_grow:
			members[about.name] = _parameters(about)
			members[about.name + " returns"] = result
		else:
			members[about.name] = "func(%s) -> %s" % [", ".join(_parameters(about)), result]
	return members


func _parameters(method: Dictionary) -> Array:
	var listed: Array = method.args.map(func(each): return "%s: %s" % [each.name, _type(each)])
	var defaults: Array = method.default_args
	for index in defaults.size():
		listed[index - defaults.size()] += "=" + _text(defaults[index])
	return listed + (["...=[]"] if method.flags & METHOD_FLAG_VARARG else [])


func _variables(sample: Object) -> Dictionary:
	var members := {}
	for about in sample.get_script().get_script_property_list():
		if not about.usage & PROPERTY_USAGE_SCRIPT_VARIABLE:
			continue
		members[about.name] = "var"
		if about.name[0] != "_":
			var kind := "stored" if about.usage & PROPERTY_USAGE_STORAGE else "var"
			var is_default: bool = sample != Pings or about.name != "transport"
			var value := " = " + _text(sample.get(about.name)) if is_default else ""
			members[about.name] = "%s %s%s" % [kind, _type(about), value]
	return members


func _add_ready_minds() -> void:
	for file in DirAccess.get_files_at(ADDON + "minds"):
		var path := ADDON + "minds/" + file
		var uid := ResourceUID.id_to_text(ResourceLoader.get_resource_uid(path))
		_names["ready mind " + path] = "%s %s" % [load(path).get_script().get_global_name(), uid]


func _add_settings() -> void:
	Settings.declare()
	for about in ProjectSettings.get_property_list():
		if about.name.begins_with("pings/"):
			var default := _text(ProjectSettings.property_get_revert(about.name))
			_names["setting " + about.name] = "%s = %s" % [type_string(about.type), default]
			for choice in about.hint_string.split(",") if about.hint == PROPERTY_HINT_ENUM else []:
				_names["setting %s %s" % [about.name, choice]] = "choice"


func _type(about: Dictionary, nothing := "Variant") -> String:
	if about.type == TYPE_NIL:
		return "Variant" if about.usage & PROPERTY_USAGE_NIL_IS_VARIANT else nothing
	if about.hint in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE]:
		return "%s[%s]" % [type_string(about.type), about.hint_string]
	return about["class_name"] if about["class_name"] else type_string(about.type)


func _text(value: Variant) -> String:
	if value is Script:
		return value.resource_path
	return var_to_str(value).replace("\n", " ")
