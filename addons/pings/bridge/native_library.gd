@tool
extends RefCounted
## Loads the C library on demand. Its class may not exist, so scripts call it through [ClassDB].

const _Bundle := preload("bundle.gd")
const _Constants := preload("../protocol/constants.gd")

const CLASS := &"PingNative"
const EXTENSION := "res://addons/pings/native/pings.gdextension"

const _COPIES := "res://.godot/pings_libraries"


## Loads the library unless it is loaded. Returns why it can't be used, or an empty string.
static func ensure_loaded() -> String:
	if not ClassDB.class_exists(CLASS):
		# Asked to load a library that isn't there, Godot logs several errors.
		if not FileAccess.file_exists(_library()):
			return "the native library isn't built for this platform"
		GDExtensionManager.load_extension(_extension())
		if not ClassDB.class_exists(CLASS):
			return "the native library doesn't load"
		if Engine.is_editor_hint():
			move_copy_aside()
	if ClassDB.class_call_static(CLASS, &"revision") != _Constants.NATIVE_REVISION:
		return "the native library was built for another version of the addon"
	return ""


## Whether the gather and delivery loops can run in the library, with either transport.
static func has_loops() -> bool:
	if OS.get_environment("PINGS_LOOPS") == "gdscript" or OS.has_feature("double"):
		return false
	return ensure_loaded().is_empty()


## A method of the loaded library, which GDScript calls in less time than through [ClassDB].
static func method(name: String) -> Callable:
	return ClassDB.class_call_static(CLASS, &"callable", terminated(name))


## Text as the library takes it.
static func terminated(text: String) -> PackedByteArray:
	return text.to_utf8_buffer() + PackedByteArray([0])


## On Windows the editor loads a copy, [code]~libpings...[/code], and can't delete it at exit, since
## Python holds the library to the end. A loaded file can be moved, though, and a later editor
## deletes it. That also leaves the name free for a second editor, such as one that exports.
static func move_copy_aside() -> void:
	var library := _library()
	var copy := library.get_base_dir().path_join("~" + library.get_file())
	if not FileAccess.file_exists(copy) or DirAccess.make_dir_recursive_absolute(_COPIES) != OK:
		return
	var folder := DirAccess.open(_COPIES)
	folder.include_hidden = true
	for earlier in folder.get_files():
		folder.remove(earlier)  # fails quietly if its editor still runs
	DirAccess.rename_absolute(copy, _COPIES.path_join("%d.dll" % OS.get_process_id()))


## Empty if the extension lists none for this platform.
static func _library() -> String:
	var extension := ConfigFile.new()
	if extension.load(_extension()) != OK:
		return ""
	for features in extension.get_section_keys("libraries"):
		if Array(features.split(".")).all(OS.has_feature):
			var file: String = extension.get_value("libraries", features)
			return _extension().get_base_dir().path_join(file)
	return ""


static func _extension() -> String:
	if OS.has_feature("editor"):
		return EXTENSION
	return _Bundle.folder().path_join("native").path_join(EXTENSION.get_file())
