extends Node
## The engine's figures, under Pings in the debugger's Monitors tab.

const _Host := preload("../host/host.gd")

const _STEP_TIME := &"Pings/Step time (ms)"
const _COUNTS: Dictionary[StringName, String] = {
	&"Pings/Live pings": "live_pings",
	&"Pings/Deliveries": "deliveries",
	&"Pings/Backlog": "backlog",
	&"Pings/Awake objects": "awake",
}

var _host: _Host
var _stats := {}
var _frame_of_stats := -1
var _added: Array[StringName] = []


func _init(host: _Host) -> void:
	_host = host


func _enter_tree() -> void:
	_add(_STEP_TIME, func() -> float: return _host.stepper.step_usec / 1000.0)
	for monitor in _COUNTS:
		_add(monitor, _count.bind(_COUNTS[monitor]))


func _exit_tree() -> void:
	while _added:
		Performance.remove_custom_monitor(_added.pop_back())


func _add(monitor: StringName, read: Callable) -> void:
	if not Performance.has_custom_monitor(monitor):
		Performance.add_custom_monitor(monitor, read)
		_added.append(monitor)


func _count(figure: String) -> int:
	if _host.wire.is_starting:
		return 0
	if _frame_of_stats != Engine.get_process_frames() and not _host.stepper.is_busy():
		_frame_of_stats = Engine.get_process_frames()
		_stats = _host.asking.stats()
	return _stats.get(figure, 0)
