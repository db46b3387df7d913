@tool
extends RefCounted
## What a file can't be loaded without, including what its GDScript preloads, extends or names.

const _Selection := preload("selection.gd")

const _STRING := r"""(?<quote>"{3}|'{3}|"|')(?<text>(?:\\.|(?!\k<quote>).)*+)\k<quote>"""
const _TOKEN := r"(*UCP)(?s)#[^\n]*|(?<loads>preload\s*\(\s*|extends\s+)?r?%s|(?<name>\w+)"
const _BUILT_IN_SCRIPT := r'(?sm)^script/source = "((?:\\.|[^"\\]++)*+)"'

var _token := RegEx.create_from_string(_TOKEN % _STRING)
var _built_in_script := RegEx.create_from_string(_BUILT_IN_SCRIPT)
# The paths of the global classes, by name.
var _classes: Dictionary[String, String] = {}


func _init() -> void:
	for global in ProjectSettings.get_global_class_list():
		if global.language == "GDScript":
			_classes[str(global["class"])] = global.path


func of(path: String) -> Array[String]:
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
