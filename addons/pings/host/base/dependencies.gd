@tool
extends RefCounted
## Which files a file needs. Godot doesn't follow one script to another, so this reads their text.

const _STRING := r"""(?<quote>"{3}|'{3}|"|')(?<text>(?:\\.|(?!\k<quote>).)*+)\k<quote>"""
const _TOKEN := r"(*UCP)(?s)#[^\n]*|(?<loads>preload\s*\(\s*|extends\s+)?r?%s|(?<name>\w+)"
const _BUILT_IN_SCRIPT := r'(?sm)^script/source = "((?:\\.|[^"\\]++)*+)"'

var _token := RegEx.create_from_string(_TOKEN % _STRING)
var _built_in_script := RegEx.create_from_string(_BUILT_IN_SCRIPT)
# The paths of the global classes, by name.
var _classes: Dictionary[String, String] = {}
var _takes_any_path: bool


## With [param takes_any_path], a script also needs what it only names, as it does for
## [code]load[/code].
func _init(takes_any_path := false) -> void:
	_takes_any_path = takes_any_path
	for global in ProjectSettings.get_global_class_list():
		if global.language == "GDScript":
			_classes[str(global["class"])] = global.path


## Those that Godot knows of.
static func of_resource(path: String) -> Array[String]:
	var found: Array[String] = []
	if path.get_extension() != "gd" and FileAccess.file_exists(path):
		for entry in ResourceLoader.get_dependencies(path):
			var parts := entry.split("::")
			found.append(path_of(parts[0]) if path_of(parts[0]) else parts[-1])
	return found


## Empty for a uid that no file has.
static func path_of(path_or_uid: String) -> String:
	if not path_or_uid.begins_with("uid://"):
		return path_or_uid
	var id := ResourceUID.text_to_id(path_or_uid)
	return ResourceUID.get_id_path(id) if ResourceUID.has_id(id) else ""


## The file that a path or a uid stands for in the file [param user].
static func target_of(text: String, user: String) -> String:
	var target := path_of(text)
	if target.is_relative_path():
		target = user.get_base_dir().path_join(target)
	return target.simplify_path()


## What it can't be loaded without, including what its GDScript preloads, extends or names.
func of_file(path: String) -> Array[String]:
	var needs := of_resource(path)
	if path.get_extension() == "gd":
		needs.append_array(_of_source(FileAccess.get_file_as_string(path), path))
	elif path.get_extension() in ["tscn", "tres"]:
		for script in _built_in_script.search_all(FileAccess.get_file_as_string(path)):
			needs.append_array(_of_source(script.get_string(1).c_unescape(), path))
	return needs


func _of_source(source: String, path: String) -> Array[String]:
	var needs: Array[String] = []
	for token in _token.search_all(source):
		var text := token.get_string("text")
		var is_a_path := text.begins_with("res://") or text.begins_with("uid://")
		if token.get_string("loads") or _takes_any_path and is_a_path:
			needs.append(target_of(text, path))
		elif _classes.has(token.get_string("name")):
			needs.append(_classes[token.get_string("name")])
	return needs
