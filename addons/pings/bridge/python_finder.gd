@tool
extends RefCounted
## Finds the first Python that can run this addon's engine.

const _Bundle := preload("bundle.gd")
const _ProbeCache := preload("probe_cache.gd")
const _RuntimePack := preload("runtime_pack.gd")
const _Version := preload("version.gd")

## Written by [code]pings install[/code]: the interpreter's absolute path, on one line.
const PYTHON_FILE := "res://addons/pings/.local/python.txt"
## The environment that the editor makes on request.
const PRIVATE_VENV := "res://addons/pings/.local/venv"

const _PACK := "runtime pack"
const _RUNNABLE := (
	FileAccess.UNIX_EXECUTE_OWNER | FileAccess.UNIX_EXECUTE_GROUP | FileAccess.UNIX_EXECUTE_OTHER
)

## After [method find], a line for each place that had no usable Python.
var tried := PackedStringArray()
## After [method find], whether the answer came from the cache instead of a probe.
var was_recalled := false

var _timeout: float
var _seen := PackedStringArray()


func _init(timeout: float) -> void:
	_timeout = timeout


## Returns the probe's answer for the first usable Python, or an empty dictionary.
func find() -> Dictionary:
	for candidate in _candidates():
		var is_pack: bool = candidate[0] == _PACK
		var python := _examine_pack() if is_pack else _examine(candidate[1])
		if not python.has("problem"):
			return python
		tried.append("%s (%s): %s" % [candidate[0], candidate[1], python.problem])
	return {}


static func interpreter_of(venv: String) -> String:
	var inside := "Scripts/python.exe" if OS.has_feature("windows") else "bin/python"
	return ProjectSettings.globalize_path(venv).path_join(inside)


## Returns [origin, command] pairs, in the order of preference.
func _candidates() -> Array[Array]:
	if _Bundle.exists():
		_Bundle.make_runnable()
		return [["the game's own", _Bundle.interpreter()]]
	var chosen := OS.get_environment("PINGS_PYTHON")
	if not chosen.is_empty():
		return [["PINGS_PYTHON", chosen]]  # never swapped for another behind the user's back
	var candidates: Array[Array] = []
	if not OS.has_feature("editor"):
		candidates.append(["the game's own", _Bundle.interpreter()])
	if FileAccess.file_exists(PYTHON_FILE):
		var installed := FileAccess.get_file_as_string(PYTHON_FILE).strip_edges()
		candidates.append([PYTHON_FILE, installed])
	if DirAccess.dir_exists_absolute(PRIVATE_VENV):
		candidates.append(["private environment", interpreter_of(PRIVATE_VENV)])
	candidates.append([".venv", interpreter_of(_project_folder().path_join(".venv"))])
	if OS.has_feature("editor") and _RuntimePack.platform():
		candidates.append([_PACK, _RuntimePack.file()])
	for command: String in ["python3", "python"]:
		for choice in choices(command):
			candidates.append(["PATH", choice])
	if OS.has_feature("windows"):
		candidates.append(["PATH", "py"])  # python.org's installer puts only this one there
	return candidates


func _examine_pack() -> Dictionary:
	var problem := _RuntimePack.prepare()
	return {"problem": problem} if problem else _examine(_RuntimePack.interpreter())


func _examine(command: String) -> Dictionary:
	var executable := locate(command)
	if executable.is_empty():
		return {"problem": "not found"}
	if executable in _seen:
		return {"problem": "the same as above"}
	_seen.append(executable)
	if (
		not OS.has_feature("windows")
		and FileAccess.get_unix_permissions(executable) & _RUNNABLE == 0
	):
		return {"problem": "it is not executable"}
	return _recall_or_probe(executable)


func _recall_or_probe(executable: String) -> Dictionary:
	var python := _ProbeCache.recall(executable)
	was_recalled = not python.is_empty()
	if was_recalled:
		return python
	python = load("res://addons/pings/bridge/probe.gd").run(executable, _timeout)
	if python.has("problem"):
		return python
	if not _Version.mismatch(python.pings).is_empty():
		return {"problem": _Version.mismatch(python.pings)}
	_ProbeCache.remember(executable, python)
	return python


## Returns the commands to try for a bare name. Windows has stubs that only advertise the Store, and
## may come before a real Python, so there each match counts.
static func choices(command: String) -> PackedStringArray:
	var matches := _matches(command) if OS.has_feature("windows") else PackedStringArray()
	return matches if matches else PackedStringArray([command])


## Returns the file that a path or a bare name stands for. Starting a missing one would not fail.
static func locate(command: String) -> String:
	var matches := _matches(command)
	return matches[0] if matches else ""


static func _matches(command: String) -> PackedStringArray:
	var is_windows := OS.has_feature("windows")
	var folders := PackedStringArray([""])
	if command == command.get_file():
		var listed := OS.get_environment("PATH")
		folders = (
			listed.remove_chars('"').split(";", false) if is_windows else listed.split(":", false)
		)
	var matches := PackedStringArray()
	for folder in folders:
		var path := folder.path_join(command)
		if path.is_relative_path():
			path = _project_folder().path_join(path)
		if is_windows and path.get_extension().to_lower() != "exe":
			path += ".exe"
		if FileAccess.file_exists(path):
			matches.append(ProjectSettings.globalize_path(path))
	return matches


static func _project_folder() -> String:
	if OS.has_feature("editor"):
		return ProjectSettings.globalize_path("res://")
	return OS.get_executable_path().get_base_dir()
