@tool
extends RefCounted
## Remembers the last good probe between runs, which saves starting Python twice.
##
## An answer holds while the command, the environment and the modification times of its witnesses
## (the interpreter, its library, and every folder that it imports from) stay the same.

const _Boot := preload("boot.gd")
const _Version := preload("version.gd")

const _VARIABLES: Array[String] = [
	"PYTHONHOME",
	"PYTHONPATH",
	"PYTHONPLATLIBDIR",
	"PYTHONUSERBASE",
	"PYTHONNOUSERSITE",
	"HOME",
	"APPDATA",
	"LD_LIBRARY_PATH",
	"DYLD_LIBRARY_PATH",
]
## File times count whole seconds, so a file this fresh could change again unnoticed.
const _SETTLING_SECONDS := 2


## Returns the remembered answer of [param executable], or an empty dictionary.
static func recall(executable: String) -> Dictionary:
	var json := JSON.new()
	if not FileAccess.file_exists(_path()):
		return {}
	if json.parse(FileAccess.get_file_as_string(_path())) != OK or json.data is not Dictionary:
		return {}
	var answer: Variant = json.data.get("answer")
	if answer is not Dictionary or answer.get("witnesses") is not Array:
		return {}
	return answer if str(json.data.get("seal")) == _seal(executable, answer) else {}


static func remember(executable: String, answer: Dictionary) -> void:
	# A launcher, such as pyenv's shim, may pick another interpreter next time.
	if str(answer.executable).simplify_path() != executable.simplify_path():
		return
	if _times(answer).max() > Time.get_unix_time_from_system() - _SETTLING_SECONDS:
		return
	# Written aside and renamed, since the editor and the game share the file.
	var draft := "%s.%d" % [_path(), OS.get_process_id()]
	var file := FileAccess.open(draft, FileAccess.WRITE)
	if file:
		file.store_string(JSON.stringify({"seal": _seal(executable, answer), "answer": answer}))
		file.close()
		DirAccess.rename_absolute(draft, _path())


## Drops the remembered answer. Returns whether there was one.
static func forget() -> bool:
	return FileAccess.file_exists(_path()) and DirAccess.remove_absolute(_path()) == OK


static func _path() -> String:
	return ("res://.godot/" if OS.has_feature("editor") else "user://") + "pings_python.json"


static func _seal(executable: String, answer: Dictionary) -> String:
	var command := [_Version.VERSION, executable, _Boot.child_arguments("probe", "")]
	var environment := _VARIABLES.map(OS.get_environment)
	return JSON.stringify([command, environment, answer, _times(answer)]).sha256_text()


static func _times(answer: Dictionary) -> Array[int]:
	var times: Array[int] = []
	for witness: Variant in answer.witnesses:
		var path := str(witness)
		var exists := FileAccess.file_exists(path) or DirAccess.dir_exists_absolute(path)
		times.append(FileAccess.get_modified_time(path) if exists else 0)
	return times
