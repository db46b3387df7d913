@tool
extends Node
## Finds out, on a thread, whether the game has a Python, or else one to make an environment from.
## It starts when it is added to the tree.

signal finished

const _Probe := preload("../../bridge/probe.gd")
const _PythonFinder := preload("../../bridge/python_finder.gd")

const _SECONDS := 30.0
## An editor that was started from a Mac's dock doesn't have the last two on its PATH.
const _COMMANDS: Array[String] = [
	"python3",
	"python",
	"py",
	"python3.14",
	"python3.13",
	"python3.12",
	"python3.11",
	"/opt/homebrew/bin/python3",
	"/usr/local/bin/python3",
]
const _DESCRIBE := """
import json, sys
assert sys.version_info >= (3, 11)
print('%s' + json.dumps(dict(executable=sys.executable, python=sys.version.split()[0])))
"""

## The probe's answer for the Python that the game would use; empty if there is none.
var python := {}
## A line for each place that had no usable Python.
var tried := PackedStringArray()
## Without [member python], the first that is new enough, though it lacks numpy; or empty.
var base := {}

var _thread := Thread.new()


func _ready() -> void:
	_thread.start(_look)


func _exit_tree() -> void:
	if _thread.is_started():
		_thread.wait_to_finish()


func _look() -> void:
	var finder := _PythonFinder.new(_SECONDS)
	python = finder.find()
	tried = finder.tried
	if python.is_empty():
		base = _find_base()
	_finish.call_deferred()


func _finish() -> void:
	if _thread.is_started():
		_thread.wait_to_finish()
		finished.emit()


static func _find_base() -> Dictionary:
	var commands := PackedStringArray()
	for command in _COMMANDS:
		commands += _PythonFinder.choices(command)
	for command in commands:
		var executable := _PythonFinder.locate(command)
		if executable:
			var source := _DESCRIBE % _Probe.ANSWER_MARK
			var answer := _Probe.ask(executable, ["-I", "-c", source], _SECONDS)
			if not answer.has("problem"):
				return answer
	return {}
