@tool
extends "transport.gd"
## A session in the Pyodide that a game for the web carries in its pack.
##
## The other end is pings_py/bridge/web.js, and pings_py/export/web.py adds the files.

const _FOLDER := "res://addons/pings/web/"
const _ARCHIVES: Array[String] = ["python.tar.gz", "game.tar.gz"]

var _python: JavaScriptObject
# JavaScript can call these only for as long as they are held.
var _callbacks: Array[JavaScriptObject] = []


func _init() -> void:
	name = &"web"
	is_starting = true
	if not FileAccess.file_exists(_FOLDER + "web.js"):
		_finish_starting(["the game was exported without the Pings plugin"])
		return
	JavaScriptBridge.eval(FileAccess.get_file_as_string(_FOLDER + "web.js"), true)
	_python = JavaScriptBridge.create_object("PingsPython")
	if not _python:
		_finish_starting(["this page or this template doesn't let the game run JavaScript"])
		return
	for archive in _ARCHIVES:
		_python.add(Marshalls.raw_to_base64(FileAccess.get_file_as_bytes(_FOLDER + archive)))
	_callbacks.assign([_write, _finish_starting].map(JavaScriptBridge.create_callback))
	_python.start(_callbacks[0], _callbacks[1])


func exchange(request: PackedByteArray) -> PackedByteArray:
	if failure:
		return PackedByteArray()
	# Godot can hand JavaScript text, but no bytes.
	var reply: Variant = _python.exchange(Marshalls.raw_to_base64(request))
	if reply is JavaScriptObject:
		return JavaScriptBridge.js_buffer_to_packed_byte_array(reply)
	failure = "the engine failed: %s" % reply
	return PackedByteArray()


func _write(arguments: Array) -> void:
	if arguments[1]:
		printerr(arguments[0])
	else:
		print(arguments[0])


# The browser calls this between frames, and the game's code should run only within one.
func _finish_starting(arguments: Array) -> void:
	failure = arguments[0]
	set_deferred(&"is_starting", false)
	started.emit.call_deferred()
