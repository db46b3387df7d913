extends Node
## The game's end of the editor's Pings tab.
##
## While the tab listens, the game is recorded and its news is sent. A batch goes only when the tab
## has taken the last, so Godot's debugger queue can't fill up. Godot may drop a message, though,
## so the wait has an end, which is twice as far off each time in a row that it is reached.

const _Host := preload("../host/host.gd")
const _Settings := preload("../protocol/settings.gd")

const CAPTURE := &"pings"
## The editor sets these, so that they hold from a game's first frame.
const FOLDER_VARIABLE := "PINGS_TAB_FOLDER"
const OVERLAY_VARIABLE := "PINGS_TAB_OVERLAY"
const _RECORDER := "debugger"
const _MOST_RECORDED_BYTES := 256 << 20
const _FRAMES_A_SIZE_CHECK := 120
const _FIRST_WAIT_MSEC := 2000
const _LONGEST_WAIT_MSEC := 64000

var _host: _Host
var _front: Node
var _is_listened_to := false
var _batches_sent := 0
var _next_batch_msec := 0
var _wait_msec := _FIRST_WAIT_MSEC
var _recording := ""
# The fields of `recording.watch`, while the tab shows minds.
var _watch := {}
var _walls: RefCounted


func _init(host: _Host, front: Node) -> void:
	_host = host
	_front = front
	process_mode = Node.PROCESS_MODE_ALWAYS
	front.show_overlay = front.show_overlay or OS.get_environment(OVERLAY_VARIABLE) != ""
	_listen(OS.get_environment(FOLDER_VARIABLE))


func _enter_tree() -> void:
	EngineDebugger.register_message_capture(CAPTURE, _on_message)


func _exit_tree() -> void:
	_listen("")
	EngineDebugger.unregister_message_capture(CAPTURE)


func _process(_delta: float) -> void:
	if _is_listened_to and not _host.wire.is_starting and _now_msec() >= _next_batch_msec:
		var news: Variant = _host.wire.ask("recording.news")
		if news != null:
			_next_batch_msec = _now_msec() + _wait_msec
			_wait_msec = mini(2 * _wait_msec, _LONGEST_WAIT_MSEC)
			_batches_sent += 1
			var of_minds: Variant = _host.wire.ask("recording.watch", _watch) if _watch else null
			_send("news", [news, _recording, _batches_sent, of_minds if of_minds else {}])
	if _recording and Engine.get_process_frames() % _FRAMES_A_SIZE_CHECK == 0:
		if FileAccess.get_size(_recording) > _MOST_RECORDED_BYTES:
			_host.wire.queue("recording.stop", {name = _RECORDER})
			_recording = ""


# Godot calls this between any two lines of GDScript, and at breakpoints.
func _on_message(message: String, data: Array) -> bool:
	match message:
		"taken":
			_watch = data[1]
			if data[0] == _batches_sent:
				_stop_waiting()
		"listen":
			_stop_waiting()
			_listen.call_deferred(data[0])
		"overlay":
			_front.set_deferred(&"show_overlay", data[0])
		"explain" when _are_ours(get_stack().slice(1)):
			_explain.call_deferred(data[0])
		"explain":
			# At once, since a game that is stopped at a breakpoint runs nothing deferred.
			_explain(data[0])
		_:
			return false
	return true


# Whether these interrupted frames may be in the middle of an exchange with the engine.
static func _are_ours(frames: Array) -> bool:
	var is_in := func(frame: Dictionary, folder: String) -> bool:
		return frame.source.begins_with("res://addons/pings/" + folder)
	return frames.slice(0, 1).any(is_in.bind("")) or frames.any(is_in.bind("bridge/"))


func _stop_waiting() -> void:
	_next_batch_msec = 0
	_wait_msec = _FIRST_WAIT_MSEC


func _now_msec() -> int:
	return Time.get_ticks_msec()


func _explain(question: Dictionary) -> void:
	var reply: Variant = _host.wire.ask("recording.explain", question)
	_send("explanation", [question, reply.text if reply else ""])


# The recording goes into the folder. With none, the tab has stopped listening.
func _listen(folder: String) -> void:
	if _is_listened_to == (folder != ""):
		return
	_is_listened_to = folder != ""
	_host.live.describers += 1 if _is_listened_to else -1
	_recording = ""
	_walls = null
	if not _is_listened_to:
		_host.wire.ask("recording.stop", {name = _RECORDER})
	elif _Settings.read(_Settings.HISTORY) and DirAccess.dir_exists_absolute(folder):
		_host.stepper.flush()
		var path := folder.path_join("%d.pings" % OS.get_process_id())
		if _host.wire.ask("recording.start", {name = _RECORDER, path = path}) != null:
			_recording = path
			_walls = load("res://addons/pings/debug/recorded_walls.gd").new(_host, _RECORDER)


func _send(message: String, data: Array) -> void:
	EngineDebugger.send_message("%s:%s" % [CAPTURE, message], data)
