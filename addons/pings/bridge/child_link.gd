@tool
extends RefCounted
## The pipes to one child. [code]pings_py/bridge/child.py[/code] describes what goes over them.

const _ChildWatch := preload("child_watch.gd")
const _Constants := preload("../protocol/constants.gd")

const _GREETING_TEXT := "pings-child"
const _HEADER_SIZE := 8
const _LARGEST_PIPE := 1 << 20
const _QUIT := -1
const _QUIT_SECONDS := 2.0

var _pid: int
var _pipe: FileAccess
var _watch: _ChildWatch
var _size_prefix := PackedByteArray([0, 0, 0, 0])


## Takes over what [method OS.execute_with_pipe] returned. Call [method close] in the end.
func _init(child: Dictionary) -> void:
	_pid = child.pid
	_pipe = child.stdio
	_watch = _ChildWatch.new(_pid, child.stderr)


## Sets the seconds after which a silent child is killed; 0 for never.
func set_timeout(seconds: float) -> void:
	_watch.timeout = seconds


## Returns the reply that the child opens with, or nothing if it failed.
func greet() -> PackedByteArray:
	_watch.turn += 1
	var reply := _read_reply() if _skip_to_greeting() else PackedByteArray()
	_watch.turn += 1
	return reply


## Returns the child's reply, or nothing if it failed.
func exchange(request: PackedByteArray) -> PackedByteArray:
	_watch.turn += 1
	_size_prefix.encode_s32(0, request.size())
	_pipe.store_buffer(_size_prefix + request)  # one write wakes the child once
	var reply := _read_reply()
	_watch.turn += 1
	return reply


## Says why the child gave no reply.
func explain_failure() -> String:
	if _watch.timed_out:
		return "the Python process didn't answer within %s s" % String.num(_watch.timeout)
	if _watch.is_child_running():
		return "the Python process sent a reply that can't be read"
	return "the Python process ended (status %d)" % OS.get_process_exit_code(_pid)


## Ends the child. If [param politely], it first gets a moment to close its files and exit.
func close(politely: bool) -> void:
	if _pipe == null:
		return
	if politely and _watch.is_child_running():
		_watch.timeout = _QUIT_SECONDS
		_watch.turn += 1
		_pipe.store_32(_QUIT)
		_read_reply()  # none comes: this prints its last lines and returns when it has gone
	_watch.stop()
	_pipe.close()
	_pipe = null


## Prints whatever Python's start-up wrote before the child took over the stream.
func _skip_to_greeting() -> bool:
	var greeting := PackedByteArray([0]) + _GREETING_TEXT.to_utf8_buffer() + PackedByteArray([0])
	var seen := PackedByteArray()
	while seen.slice(-greeting.size()) != greeting:
		var next := _read(1)
		if next.is_empty():
			return false
		seen.append_array(next)
	if seen.size() > greeting.size():
		print(seen.slice(0, -greeting.size()).get_string_from_utf8().strip_edges(false))
	return true


func _read_reply() -> PackedByteArray:
	while true:
		var header := _read(_HEADER_SIZE)
		if header.is_empty():
			break
		var kind := header.decode_s32(0)
		var size := header.decode_s32(4)
		if size < 0 or kind < _Constants.Frame.REPLY or kind > _Constants.Frame.PRINTED_ERROR:
			break
		var body := _read(size)
		if kind == _Constants.Frame.REPLY:
			return body
		if kind == _Constants.Frame.PRINTED:
			print(body.get_string_from_utf8())
		else:
			printerr(body.get_string_from_utf8())
	return PackedByteArray()


## Returns exactly [param size] bytes, or none if the child has gone. One read may come back short.
func _read(size: int) -> PackedByteArray:
	var bytes := _pipe.get_buffer(size)
	while bytes.size() < size:
		var more := _pipe.get_buffer(mini(size - bytes.size(), _LARGEST_PIPE))
		if more:
			bytes.append_array(more)
		elif _watch.is_child_running():
			OS.delay_msec(1)  # interrupted by a signal, or the child is on its way out
		else:
			return PackedByteArray()
	return bytes
