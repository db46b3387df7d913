extends RefCounted
## The project's ping types and presets, and the scene's endless pings, as plain data.

const _AddedFields := preload("../host/tables/added_fields.gd")
const _Constructors := preload("../host/base/constructors.gd")
const _Dependencies := preload("../host/base/dependencies.gd")
const _Host := preload("../host/host.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")
const _SceneFacts := preload("scene_facts.gd")

const _BASE := r"""(?m)^extends\s+(?:["'](?<path>[^"']+)["']|(?<name>\w+))\s*(?:#.*)?$"""
const _DEEPEST := 8

## Those that the types and presets come from.
var files: Array[String] = []

var _host: _Host
var _scene: _SceneFacts
var _types := {}
var _keys: Dictionary[Script, String] = {}


func _init(host: _Host, scene: _SceneFacts) -> void:
	_host = host
	_scene = scene


## Fields of pings_py/formats/levels/content.py.
func gather() -> Dictionary:
	var project := _files_below("res://")
	var scripts := _type_paths(project)
	_host.types.ids.keys().map(_add_type)
	for path in scripts:
		_add_type(load(path))
	var presets := {}
	for path in project:
		var is_resource := path.get_extension() in ["tres", "res"]
		if is_resource and _Dependencies.of_resource(path).any(scripts.has):
			_add_preset(presets, path, load(path))
	for node in _scene.nodes:
		if _Kinds.is_placed_emitter(node) or _Kinds.extends_one_of(node, [&"PingGlobalEmitter"]):
			_add_preset(presets, _scene.path_of(node), node.ping)
	var endless := {}
	for ping in _host.live.matching(null, null):
		if ping.duration == INF:
			endless[_LivePings.id_of(ping)] = _values_of(ping).own
	return {ping_types = _types, presets = presets, own_of_endless_pings = endless}


func _add_type(type: Script) -> String:
	if _keys.has(type) or not _PingTypes.is_type(type):
		return _keys.get(type, "")
	var parents := _PingTypes.bases_of(type).map(_add_type)
	var key := _PingTypes.key_of(type)
	_keys[type] = "%s %d" % [key, _types.size()] if _types.has(key) else key
	var described := {id = _host.types.id_of(type), name = _host.types.known_name(type)}
	described.merge({script = type.resource_path, parents = parents})
	_types[_keys[type]] = described.merged(_defaults_of(type))
	files.append(type.resource_path)
	return _keys[type]


func _defaults_of(type: Script) -> Dictionary:
	if not (type.is_abstract() or _Constructors.needs_arguments(type)):
		return _values_of(type.new())
	var base: Dictionary = _types[_keys[_PingTypes.base_of(type)]]
	var own: Dictionary = base.own.duplicate()
	for field in _PingFields.own_names(type):
		if not (own.has(field) or base.built_in.has(field)):
			own[field] = _plain(type.get_property_default_value(field))
	return {built_in = base.built_in, own = own}


func _add_preset(presets: Dictionary, key: String, ping: Resource) -> void:
	if ping is Ping:
		presets[key] = _values_of(ping).merged({type = _add_type(ping.get_script())})
		files.append(ping.resource_path)


static func _values_of(ping: Ping) -> Dictionary:
	var built_in := _PingFields.built_in(ping)
	var own := _PingFields.own(ping)
	for field in _AddedFields.names_in("Emit", ping):
		built_in[field] = ping.get(field)
		own.erase(field)
	return {built_in = built_in, own = _plain(own)}


static func _plain(value: Variant, depth := 0) -> Variant:
	match typeof(value):
		TYPE_ARRAY when depth < _DEEPEST:
			return Array(value, TYPE_NIL, &"", null).map(_plain.bind(depth + 1))
		TYPE_DICTIONARY when depth < _DEEPEST:
			var copy := {}
			for key: Variant in value:
				var plain: Variant = _plain(key, depth + 1)
				copy[plain if typeof(plain) < TYPE_DICTIONARY else str(plain)] = _plain(
					value[key], depth + 1
				)
			return copy
		TYPE_OBJECT when is_instance_valid(value) and value is Resource and not value.is_built_in():
			return value.resource_path
		TYPE_OBJECT, TYPE_RID, TYPE_CALLABLE, TYPE_SIGNAL, TYPE_ARRAY, TYPE_DICTIONARY:
			return null
	return value


# By their text, since loading every script of the game would be slow, and might fail.
static func _type_paths(project: Array[String]) -> Array[String]:
	var classes := _PingTypes.global_paths()
	var pattern := RegEx.create_from_string(_BASE)
	var bases: Dictionary[String, String] = {}
	for path in project:
		var source := FileAccess.get_file_as_string(path) if path.ends_with(".gd") else ""
		var base := pattern.search(source)
		if base and base.get_string("path"):
			bases[path] = _Dependencies.target_of(base.get_string("path"), path)
		elif base:
			bases[path] = classes.get(base.get_string("name"), "")
	var paths: Array[String] = classes.values()
	for path in paths:  # It grows meanwhile.
		for script in bases:
			if bases[script] == path and script not in paths:
				paths.append(script)
	paths.sort()
	return paths


static func _files_below(folder: String) -> Array[String]:
	var found: Array[String] = []
	if not FileAccess.file_exists(folder.path_join(".gdignore")):
		for file in DirAccess.get_files_at(folder):
			found.append(folder.path_join(file))
		for below in DirAccess.get_directories_at(folder):
			if not below.begins_with("."):
				found.append_array(_files_below(folder.path_join(below)))
	return found
