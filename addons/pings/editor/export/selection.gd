@tool
extends RefCounted
## Which resources Godot exports with a preset. A plugin is told only when it is too late.

const _Dependencies := preload("../../host/base/dependencies.gd")

## Whether the preset names what to export, and not what to leave out.
var is_by_choice: bool

var _preset: EditorExportPreset
var _chosen: Dictionary[String, bool] = {}


func _init(preset: EditorExportPreset) -> void:
	_preset = preset
	var only_scenes := preset.get_export_filter() == EditorExportPreset.EXPORT_SELECTED_SCENES
	is_by_choice = (
		only_scenes or preset.get_export_filter() == EditorExportPreset.EXPORT_SELECTED_RESOURCES
	)
	if not is_by_choice:
		return
	var waiting := autoloads()
	for path in preset.get_files_to_export():
		var type := EditorInterface.get_resource_filesystem().get_file_type(path)
		if type == "PackedScene" or not only_scenes:
			waiting.append(path)
	while waiting:
		var path: String = waiting.pop_back()
		# An autoload that is named by its uid is stored, but Godot misses what it depends on.
		if not _chosen.has(path) and not path.begins_with("uid://"):
			_chosen[path] = true
			waiting.append_array(_Dependencies.of_resource(path))


## Each is a path or a uid.
func autoloads() -> Array[String]:
	var found: Array[String] = []
	for setting in ProjectSettings.get_property_list():
		if setting.name.begins_with("autoload/"):
			found.append(str(_preset.get_project_setting(setting.name)).trim_prefix("*"))
	return found


static func files_in(folder: EditorFileSystemDirectory) -> Array[String]:
	var files: Array[String] = []
	for index in folder.get_file_count():
		files.append(folder.get_file_path(index))
	for index in folder.get_subdir_count():
		files.append_array(files_in(folder.get_subdir(index)))
	return files


func has(path: String) -> bool:
	if filters_out(path):
		return false
	if _matches(path, _preset.get_include_filter()):
		return true
	match _preset.get_export_filter():
		EditorExportPreset.EXPORT_ALL_RESOURCES:
			return true
		EditorExportPreset.EXCLUDE_SELECTED_RESOURCES:
			return not _preset.has_export_file(path)
		EditorExportPreset.EXPORT_CUSTOMIZED:
			return _mode_of(path) != EditorExportPreset.MODE_FILE_REMOVE
	return _chosen.has(path)


func filters_out(path: String) -> bool:
	return _matches(path, _preset.get_exclude_filter())


func _mode_of(path: String) -> EditorExportPreset.FileExportMode:
	var mode := _preset.get_file_export_mode("res://")
	var above := "res://"
	for folder in path.get_base_dir().trim_prefix(above).split("/", false):
		above += folder + "/"
		mode = _preset.get_file_export_mode(above, mode)
	return _preset.get_file_export_mode(path, mode)


static func _matches(path: String, filters: String) -> bool:
	for filter in filters.split(","):
		var pattern := filter.strip_edges()
		if path.matchn(pattern) or path.trim_prefix("res://").matchn(pattern):
			return true
	return false
