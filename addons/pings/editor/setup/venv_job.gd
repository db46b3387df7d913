@tool
extends Node
## Makes the private environment, one child process after another. Leaving the tree stops it.

signal step_started(index: int, title: String)
signal printed(text: String)
## [param problem] is empty if all went well.
signal finished(problem: String)

const _PythonFinder := preload("../../bridge/python_finder.gd")
const _RuntimePack := preload("../../bridge/runtime_pack.gd")

const STEP_COUNT := 3
const NUMPY := "numpy>=1.26"

const _NEWLINE := 10
const _READ_SIZE := 1 << 16
const _VENV_ADVICE := "On Debian and Ubuntu, install the package python3-venv."
const _PIP_ADVICE := "Check your connection and pip's settings."

var _steps: Array[Dictionary] = []
var _index := -1
var _child := {}
var _unfinished := {stdio = PackedByteArray(), stderr = PackedByteArray()}


func _init(base_python: String) -> void:
	var venv := ProjectSettings.globalize_path(_PythonFinder.PRIVATE_VENV)
	var python := _PythonFinder.interpreter_of(venv)
	var install := ["pip", "install", "--no-input", "--only-binary", ":all:", NUMPY]
	_plan("Making the environment", base_python, ["venv", "--clear", "--without-pip", venv])
	_plan("Installing pip", python, ["ensurepip"], _VENV_ADVICE)
	_plan("Installing numpy", python, install + ["--disable-pip-version-check"], _PIP_ADVICE)


func _process(_delta: float) -> void:
	if _child.is_empty():
		_start_next()
		return
	var is_running := OS.is_process_running(_child.pid)
	_relay("stdio", not is_running)
	_relay("stderr", not is_running)
	if not is_running:
		var status := OS.get_process_exit_code(_child.pid)
		_child = {}
		if status != 0:
			_end("%s failed. %s" % [_steps[_index].title, _steps[_index].advice])


func _exit_tree() -> void:
	if _child:
		OS.kill(_child.pid)
		_child = {}


func _plan(title: String, python: String, module: Array, advice := "") -> void:
	var arguments := PackedStringArray(["-I", "-u", "-X", "utf8", "-m"] + module)
	_steps.append({title = title, python = python, arguments = arguments, advice = advice})


func _start_next() -> void:
	_index += 1
	if _index == _steps.size():
		_end("")
	elif _index == 0 and not _RuntimePack.make_local_folder():
		_end("Can't write to %s." % _RuntimePack.LOCAL)
	else:
		var step := _steps[_index]
		step_started.emit(_index, step.title)
		_child = OS.execute_with_pipe(step.python, step.arguments, false)
		if _child.is_empty():
			_end("%s can't be started." % step.python)


func _end(problem: String) -> void:
	set_process(false)
	finished.emit(problem)


## Whole lines only, until the end, since a read may stop inside a character.
func _relay(stream: String, is_last: bool) -> void:
	var bytes: PackedByteArray = _unfinished[stream] + _child[stream].get_buffer(_READ_SIZE)
	var end := bytes.size() if is_last else bytes.rfind(_NEWLINE) + 1
	_unfinished[stream] = bytes.slice(end)
	if end > 0:
		printed.emit(bytes.slice(0, end).get_string_from_utf8().replace("\r", ""))
