@tool
extends "transport.gd"
## A session in the Python that the native library runs inside Godot's process.

const _Boot := preload("boot.gd")
const _Constants := preload("../protocol/constants.gd")
const _NativeLibrary := preload("native_library.gd")
const _Version := preload("version.gd")

const _CONTROL_CHANNEL := _Constants.CONTROL_CHANNEL

var _channel := _CONTROL_CHANNEL
var _exchange: Callable


## Opens a session in [param python], a probe's answer. Check [member failure] afterwards.
func _init(python: Dictionary) -> void:
	name = &"embedded"
	failure = _start(python)
	if failure.is_empty():
		failure = _open_channel(python)


func _notification(what: int) -> void:
	# A script's own methods can't be called any more at this point.
	if what == NOTIFICATION_PREDELETE and _channel != _CONTROL_CHANNEL:
		if ClassDB.class_exists(_NativeLibrary.CLASS):
			var request := ("close %d" % _channel).to_utf8_buffer()
			ClassDB.class_call_static(_NativeLibrary.CLASS, &"exchange", _CONTROL_CHANNEL, request)


func exchange(request: PackedByteArray) -> PackedByteArray:
	if failure:
		return PackedByteArray()
	var reply: Variant = _exchange.call(_channel, request)
	if reply is PackedByteArray and reply:
		return reply
	failure = "the engine failed: %s" % (reply if reply is String else "its reply was empty")
	close()
	return PackedByteArray()


func close() -> void:
	super()
	if _channel != _CONTROL_CHANNEL:
		_control("close %d" % _channel)
		_channel = _CONTROL_CHANNEL


func _start(python: Dictionary) -> String:
	if str(python.libpython).is_empty():
		return "%s has no shared library (libpython)" % python.executable
	var problem := _NativeLibrary.ensure_loaded()
	if problem:
		return problem
	_exchange = _NativeLibrary.method("exchange")
	return ClassDB.class_call_static(
		_NativeLibrary.CLASS,
		&"start",
		_NativeLibrary.terminated(python.libpython),
		_NativeLibrary.terminated(python.executable),
		_NativeLibrary.terminated(_Boot.embedded_source(python))
	)


func _open_channel(python: Dictionary) -> String:
	var reply: Variant = _control("open")
	if reply is String:
		return "the engine failed: %s" % reply
	var greeting: Dictionary = JSON.parse_string(reply.get_string_from_utf8())
	_channel = int(greeting.channel)
	# Python starts once in a process, and the editor may outlive an upgrade or a change of venv.
	if greeting.executable != python.executable:
		return "Godot already runs %s, until it restarts" % greeting.executable
	return _Version.mismatch(greeting.pings)


func _control(request: String) -> Variant:
	return _exchange.call(_CONTROL_CHANNEL, request.to_utf8_buffer())
