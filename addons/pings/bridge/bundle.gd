@tool
extends RefCounted
## The folder in which an exported game carries its Python. [code]pings_py/export[/code] makes it.


static func folder() -> String:
	var beside := OS.get_executable_path().get_base_dir()
	if OS.has_feature("macos"):
		return beside.get_base_dir().path_join("Resources/pings_macos")
	var system := "windows" if OS.has_feature("windows") else "linux"
	return beside.path_join("pings_%s_%s" % [system, Engine.get_architecture_name()])


static func exists() -> bool:
	return not OS.has_feature("editor") and DirAccess.dir_exists_absolute(folder())


static func interpreter() -> String:
	if OS.has_feature("macos"):
		return folder().path_join("bin/python3.bin")  # the ending keeps Godot from signing it
	return folder().path_join("python.exe" if OS.has_feature("windows") else "bin/python3")


## Whether the export found no Python of the bundle's version to compile it.
static func lacks_bytecode() -> bool:
	return exists() and FileAccess.file_exists(folder().path_join("no-bytecode.txt"))


## Restores the executable bit, which archives and exports made on Windows lose.
static func make_runnable() -> void:
	if OS.has_feature("windows") or not FileAccess.file_exists(interpreter()):
		return
	var permissions := FileAccess.get_unix_permissions(interpreter())
	if permissions & FileAccess.UNIX_EXECUTE_OWNER == 0:
		FileAccess.set_unix_permissions(interpreter(), permissions | FileAccess.UNIX_EXECUTE_OWNER)
