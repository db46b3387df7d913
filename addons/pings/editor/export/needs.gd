@tool
extends RefCounted
## The files that a preset leaves out, though the game can't start without them.
##
## Godot doesn't follow one script to another, so selected scenes take only the autoload's own file.

const _Dependencies := preload("../../host/base/dependencies.gd")
const _PingTypes := preload("../../host/tables/ping_types.gd")
const _Selection := preload("selection.gd")

const _ADDON := "res://addons/pings/"

var _selection: _Selection
var _files := _Selection.files_in(EditorInterface.get_resource_filesystem().get_filesystem())


func _init(selection: _Selection) -> void:
	_selection = selection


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
	waiting += _selection.autoloads().map(_Dependencies.path_of)
	var dependencies := _Dependencies.new()
	var needed: Array[String] = []
	while waiting:
		var file: String = waiting.pop_back()
		if unvisited.erase(file):
			waiting.append_array(dependencies.of_file(file))
			if not _selection.has(file):
				needed.append(file)
	needed.sort()
	return needed
