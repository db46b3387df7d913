@tool
extends "transport.gd"
## A session in a Python child process of its own.

const _Boot := preload("boot.gd")
const _ChildLink := preload("child_link.gd")
const _ExitGuard := preload("exit_guard.gd")
const _Version := preload("version.gd")

var _link: _ChildLink


## Starts [param python], a probe's answer. Check [member failure] afterwards. The child has
## [param start_timeout] seconds to start and [param timeout] for each reply; 0 is no limit.
func _init(python: Dictionary, start_timeout: float, timeout: float) -> void:
	name = &"process"
	var child := OS.execute_with_pipe(python.executable, _Boot.serving_arguments())
	if child.is_empty():
		failure = "the Python process can't be started"
		return
	_link = _ChildLink.new(child)
	_ExitGuard.add(self)
	_link.set_timeout(start_timeout)
	var version := _link.greet()
	if version.is_empty():
		_give_up()
		return
	_link.set_timeout(timeout)
	failure = _Version.mismatch(version.get_string_from_utf8())


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE and _link:
		_link.close(true)


func exchange(request: PackedByteArray) -> PackedByteArray:
	if failure:
		return PackedByteArray()
	var reply := _link.exchange(request)
	if reply.is_empty():
		_give_up()
	return reply


func close() -> void:
	super()
	if _link:
		_link.close(true)


func _give_up() -> void:
	failure = _link.explain_failure()
	_link.close(false)
