extends SceneTree
## The main loop of the Godot that `pings level` and the editor's menu start. It plays one scene,
## exports it, and leaves [code]{problem, summary, notes}[/code] in a file, as JSON.
##
## Its user arguments are the scene, the level's file, the seconds to watch, and that file.

const _Export := preload("export.gd")
const _Host := preload("../host/host.gd")
const _Settings := preload("../protocol/settings.gd")

var _errors := _Errors.new()
var _export: _Export
var _arguments := OS.get_cmdline_user_args()


## After a script's error Godot goes on, with a level that may lack whatever the script builds.
class _Errors:
	extends Logger

	var of_scripts := PackedStringArray()
	var others := PackedStringArray()

	var _lock := Mutex.new()

	func _log_error(
		_function: String,
		file: String,
		line: int,
		code: String,
		rationale: String,
		_editor_notify: bool,
		error_type: int,
		_script_backtraces: Array[ScriptBacktrace]
	) -> void:
		var text := rationale if rationale else code
		_lock.lock()
		if error_type == ERROR_TYPE_SCRIPT:
			of_scripts.append("%s, line %d: %s" % [file, line, text.trim_suffix(".")])
		elif error_type == ERROR_TYPE_ERROR and text not in others and others.size() < 5:
			others.append(text)
		_lock.unlock()


func _init() -> void:
	OS.add_logger(_errors)
	# A large level takes Python longer than any step, and whoever started this has a time limit.
	ProjectSettings.set_setting(_Settings.TIMEOUT, 0.0)
	# Or the tick in which an agent first finds his way would differ from run to run.
	ProjectSettings.set_setting("navigation/world/map_use_async_iterations", false)
	ProjectSettings.set_setting("navigation/world/region_use_async_iterations", false)


func _initialize() -> void:
	seed(0)
	var scene := load(_arguments[0]) as PackedScene
	var host := _Host.find()
	if _errors.of_scripts or not (scene and host and host.wire.transport):
		_leave("; ".join(_errors.others) if _errors.others else "it is not a scene")
		return
	var level := scene.instantiate()
	_export = _Export.new(host, _arguments[1], _arguments[2].to_float(), level)
	_export.finished.connect(func() -> void: _leave(_export.problem))
	_export.has_failed = func() -> bool: return not _errors.of_scripts.is_empty()
	root.add_child(_export, false, Node.INTERNAL_MODE_BACK)
	root.add_child(level)
	current_scene = level


func _finalize() -> void:
	OS.remove_logger(_errors)


func _leave(problem: String) -> void:
	var notes := _export.notes if _export else PackedStringArray()
	if problem and _errors.of_scripts:
		problem = "; ".join(_errors.of_scripts.slice(0, 3))
	for error in _errors.others:
		notes.append("Godot logged an error: " + error)
	var file := FileAccess.open(_arguments[3], FileAccess.WRITE)
	var summary := _export.summary if _export else ""
	file.store_string(JSON.stringify({problem = problem, summary = summary, notes = notes}))
	file.close()
	quit()
