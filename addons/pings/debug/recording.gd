extends RefCounted
## Starts and stops a recording, which the Python side writes.

const _Checks := preload("../protocol/checks.gd")
const _Host := preload("../host/host.gd")

var _host: _Host
var _is_running := false
var _walls: RefCounted


func _init(host: _Host) -> void:
	_host = host


func start(path: String) -> bool:
	if not (_Checks.named("path", path) and _Checks.main_thread("start_recording")):
		return false
	if OS.has_feature("web"):
		return _Checks.fail("start_recording doesn't work on the web, where Python has no disk.")
	if _is_running:
		return _Checks.fail("a recording is running; call stop_recording first.")
	if _host.stepper.is_busy():
		return _Checks.fail("start_recording can't be called from a responder; defer the call.")
	_host.stepper.flush()
	_host.wire.ask("recording.start", {path = ProjectSettings.globalize_path(path)})
	_is_running = not _host.wire.reply_name.is_empty()
	_host.live.describers += int(_is_running)
	if _is_running:
		_walls = load("res://addons/pings/debug/recorded_walls.gd").new(_host)
	return _is_running


func stop() -> void:
	if not (_is_running and _Checks.main_thread("stop_recording")):
		return
	if _host.stepper.is_busy():
		_host.tables.stepped.connect(stop, CONNECT_ONE_SHOT | CONNECT_REFERENCE_COUNTED)
		return
	_is_running = false
	_walls = null
	_host.live.describers -= 1
	_host.wire.ask("recording.stop")
