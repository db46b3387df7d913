@tool
extends RefCounted
## The files that a preset leaves out, though the game can't start without them.
##
## Godot doesn't follow one script to another, so selected scenes take only the autoload's own file.

const _PingTypes := preload("../../host/tables/ping_types.gd")
const _Selection := preload("selection.gd")

const _ADDON := "res://addons/pings/"
const _STRING := r"""(?<quote>"{3}|'{3}|"|')(?<text>(?:\\.|(?!\k<quote>).)*+)\k<quote>"""
const _TOKEN := r"(*UCP)(?s)#[^\n]*|(?<loads>preload\s*\(\s*|extends\s+)?r?%s|(?<name>\w+)"
const _BUILT_IN_SCRIPT := r'(?sm)^script/source = "((?:\\.|[^"\\]++)*+)"'

var _selection: _Selection
var _files := _Selection.files_in(EditorInterface.get_resource_filesystem().get_filesystem())
var _token := RegEx.create_from_string(_TOKEN % _STRING)
var _built_in_script := RegEx.create_from_string(_BUILT_IN_SCRIPT)
# The paths of the global classes, by name.
var _classes: Dictionary[String, String] = {}


func _init(selection: _Selection) -> void:
	_selection = selection
	for global in ProjectSettings.get_global_class_list():
		if global.language == "GDScript":
			_classes[str(global["class"])] = global.path


func of_the_addon() -> Array[String]:
	var is_needed := func(file: String) -> bool:
		var is_run := file.begins_with(_ADDON) and not file.begins_with(_ADDON + "editor/")
		return (
			is_run
			and file.get_extension() in ["gd", "gdshader", "gdshaderinc", "tres"]
			and not _selection.has(file)
		)
	return _files.filter(is_needed)


func of_the_game() -> Array[String]:
	if not _selection.is_by_choice:
		return []
	var unvisited: Dictionary[String, bool] = {}
	for file in _files:
		# The text of a C# script has no use in a game.
		if not (file.begins_with(_ADDON) or file.ends_with(".cs") or _selection.filters_out(file)):
			unvisited[file] = true
	# Python and saves find ping types by their names.
	var waiting: Array = _PingTypes.global_paths().values() + _files.filter(_selection.has)
	waiting += _selection.autoloads().map(_Selection.path_of)
	var needed: Array[String] = []
	while waiting:
		var file: String = waiting.pop_back()
		if unvisited.erase(file):
			waiting.append_array(_of_file(file))
			if not _selection.has(file):
				needed.append(file)
	needed.sort()
	return needed


# What it can't be loaded without, including what its GDScript preloads, extends or names.
func _of_file(path: String) -> Array[String]:
	var needs := _Selection.dependencies(path)
	if path.get_extension() == "gd":
		needs.append_array(_of_source(FileAccess.get_file_as_string(path), path))
	elif path.get_extension() in ["tscn", "tres"]:
		for script in _built_in_script.search_all(FileAccess.get_file_as_string(path)):
			needs.append_array(_of_source(script.get_string(1).c_unescape(), path))
	return needs


func _of_source(source: String, path: String) -> Array[String]:
	var needs: Array[String] = []
	for token in _token.search_all(source):
		if token.get_string("loads"):
			var target := _Selection.path_of(token.get_string("text"))
			if target.is_relative_path():
				target = path.get_base_dir().path_join(target)
			needs.append(target.simplify_path())
		elif _classes.has(token.get_string("name")):
			needs.append(_classes[token.get_string("name")])
	return needs
