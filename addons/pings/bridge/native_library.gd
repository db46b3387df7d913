@tool
extends RefCounted
## Loads the C library on demand. Its class may not exist, so scripts call it through [ClassDB].

const CLASS := &"PingNative"
const EXTENSION := "res://addons/pings/native/pings.gdextension"
## Must equal REVISION in native/library.c.
const REVISION := 1


## Loads the library unless it is loaded. Returns why it can't be used, or an empty string.
static func ensure_loaded() -> String:
	if not ClassDB.class_exists(CLASS):
		# Asked to load a library that isn't there, Godot logs several errors.
		if not _is_built():
			return "the native library isn't built for this platform"
		if GDExtensionManager.load_extension(EXTENSION) != GDExtensionManager.LOAD_STATUS_OK:
			return "the native library doesn't load"
	if ClassDB.class_call_static(CLASS, &"revision") != REVISION:
		return "the native library was built for another version of the addon"
	return ""


static func _is_built() -> bool:
	var extension := ConfigFile.new()
	if extension.load(EXTENSION) != OK:
		return false
	for features in extension.get_section_keys("libraries"):
		if Array(features.split(".")).all(OS.has_feature):
			var file: String = extension.get_value("libraries", features)
			var in_project := EXTENSION.get_base_dir().path_join(file)
			var exported := OS.get_executable_path().get_base_dir().path_join(file.get_file())
			return FileAccess.file_exists(in_project) or FileAccess.file_exists(exported)
	return false
