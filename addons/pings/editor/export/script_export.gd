@tool
extends EditorExportPlugin
## Adds the scripts that a preset leaves out, though the game can't start without them.
##
## Godot doesn't follow one script to another, so selected scenes take only the autoload's own file.

const _Needs := preload("needs.gd")
const _PingTypes := preload("../../host/tables/ping_types.gd")
const _PythonExport := preload("python_export.gd")
const _Selection := preload("selection.gd")

const _ADDON := "res://addons/pings/"
const _ADDED := "Added the ping types and what scripts need, which the preset doesn't select: %s."

var _preset: EditorExportPreset
var _added: Dictionary[String, bool] = {}
var _is_pack := false


func _get_name() -> String:
	return "Pings scripts"


func _export_begin(_features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_preset = get_export_preset()
	_is_pack = _PythonExport.is_pack(get_export_platform(), path)


# Files are added here, and not in _export_begin, for the reason that python_export.gd gives.
func _begin_customize_resources(
	platform: EditorExportPlatform, _features: PackedStringArray
) -> bool:
	var selection := _Selection.new(_preset)
	var main_scene: String = _preset.get_project_setting("application/run/main_scene")
	# Such a pack is loaded into a game that has all of this.
	if _is_pack and not selection.has(_Selection.path_of(main_scene)):
		return false
	var files := _Selection.files_in(EditorInterface.get_resource_filesystem().get_filesystem())
	for file in files:
		if _is_of_the_runtime(file) and not selection.has(file):
			_add(file)
	var needed := _needed_by_the_game(files, selection) if selection.is_by_choice else []
	for file: String in needed:
		_add(file)
	if needed:
		platform.add_message(
			EditorExportPlatform.EXPORT_MESSAGE_INFO, "Pings", _ADDED % ", ".join(needed)
		)
	return false


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if _added.has(_Selection.path_of(path)):
		skip()


func _export_end() -> void:
	_preset = null
	_added.clear()


static func _is_of_the_runtime(path: String) -> bool:
	return (
		path.begins_with(_ADDON)
		and not path.begins_with(_ADDON + "editor/")
		and path.get_extension() in ["gd", "gdshader"]
	)


func _needed_by_the_game(files: Array[String], selection: _Selection) -> Array:
	var needs := _Needs.new()
	var unvisited: Dictionary[String, bool] = {}
	for file in files:
		# The text of a C# script has no use in a game.
		if not (file.begins_with(_ADDON) or file.ends_with(".cs") or selection.filters_out(file)):
			unvisited[file] = true
	# Python and saves find ping types by their names.
	var waiting: Array = _PingTypes.global_paths().values() + files.filter(selection.has)
	waiting += _Selection.autoloads(_preset).map(_Selection.path_of)
	var needed := []
	while waiting:
		var file: String = waiting.pop_back()
		if unvisited.erase(file):
			waiting.append_array(needs.of(file))
			if not selection.has(file):
				needed.append(file)
	needed.sort()
	return needed


func _add(path: String) -> void:
	_added[path] = true
	var parts := [path]
	var import := ConfigFile.new()
	if import.load(path + ".import") == OK and import.has_section_key("deps", "dest_files"):
		parts = [path + ".import"] + Array(import.get_value("deps", "dest_files"))
	for part: String in parts:
		add_file(part, FileAccess.get_file_as_bytes(part), false)
