@tool
extends RefCounted
## Copies the script templates to where Godot looks for them, which can't be inside an addon.

const _SOURCE := "res://addons/pings/editor/setup/templates"
const _SETTING := "editor/script/templates_search_path"
const _OURS := "pings_"
## The MD5 sums of the templates of earlier versions. Such a copy holds no edit.
const _EARLIER: Array[String] = [
	"a8e0c51918b6dfddc65fa2b084652bd2",
	"84842e8be4675c4addeec624a6ad9f80",
	"1e123abc4618d4054523f8449a4f8502",
]


## Takes away the templates that nobody has edited, and the folders that this leaves empty.
static func remove_unchanged() -> void:
	var copies := _copies()
	for source in copies:
		var copy := copies[source]
		if FileAccess.file_exists(copy) and _read(copy) == _read(source):
			DirAccess.remove_absolute(copy)
			_remove_if_empty(copy.get_base_dir())
	_remove_if_empty(ProjectSettings.get_setting(_SETTING))
	EditorInterface.get_editor_settings().set_project_metadata("pings", "has_templates", false)


static func install() -> void:
	if DisplayServer.get_name() == "headless":
		return
	var copies := _copies()
	for source in copies:
		if FileAccess.file_exists(copies[source]) and _read(copies[source]).md5_text() in _EARLIER:
			_write(copies[source], _read(source))
	# Only once, so that a template that is deleted stays deleted.
	var settings := EditorInterface.get_editor_settings()
	if settings.get_project_metadata("pings", "has_templates", false):
		return
	settings.set_project_metadata("pings", "has_templates", true)
	_make_ignored(ProjectSettings.get_setting(_SETTING))
	for source in copies:
		_make_ignored(copies[source].get_base_dir())
		if not FileAccess.file_exists(copies[source]):
			_write(copies[source], _read(source))


static func _copies() -> Dictionary[String, String]:
	var copies: Dictionary[String, String] = {}
	for base in DirAccess.get_directories_at(_SOURCE):
		var folder: String = ProjectSettings.get_setting(_SETTING).path_join(base)
		for file in DirAccess.get_files_at(_SOURCE.path_join(base)):
			var copy := folder.path_join(_OURS + file.get_basename() + ".gd")
			copies[_SOURCE.path_join(base).path_join(file)] = copy
	return copies


static func _read(path: String) -> String:
	return FileAccess.get_file_as_string(path).replace("\r", "")


static func _write(path: String, text: String) -> void:
	DirAccess.make_dir_recursive_absolute(path.get_base_dir())
	var file := FileAccess.open(path, FileAccess.WRITE)
	if file:
		file.store_string(text)


# Or else Godot would take a template for a script of the game.
static func _make_ignored(folder: String) -> void:
	if not DirAccess.dir_exists_absolute(folder):
		_write(folder.path_join(".gdignore"), "")


static func _remove_if_empty(path: String) -> void:
	var folder := DirAccess.open(path)
	if not folder:
		return
	folder.include_hidden = true
	if folder.get_directories().is_empty() and Array(folder.get_files()) in [[], [".gdignore"]]:
		folder.remove(".gdignore")
		DirAccess.remove_absolute(path)
