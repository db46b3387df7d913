extends Node3D
## Steps as often as its first argument says while objects come and go, and prints what is held.
##
## With "exact" as the second it keeps no history, which takes many steps to fill up, and counts
## the bytes of Godot and of Python halfway and at the end.

const SAMPLES := 10
const CROWD := 12

var _dice := RandomNumberGenerator.new()
var _guards: Array[Node3D] = []
var _deliveries := 0
var _is_exact := "exact" in OS.get_cmdline_user_args()


func _ready() -> void:
	Pings.auto_step = false
	_dice.seed = 1
	if _is_exact:
		Pings._host.wire.queue("Configure", {history = false})
	add_child(PingObserver3D.new())
	var steps := int(OS.get_cmdline_user_args()[0])
	for number in range(1, steps + 1):
		_play(number)
		if number % 200 == 0:
			await get_tree().process_frame
		if number % (steps / SAMPLES) == 0:
			await _sample(number, _is_exact and number % (steps / 2) == 0)
	get_tree().quit()


func _play(number: int) -> void:
	if number % 4 == 0 or _guards.size() < CROWD:
		_guards.append(_add_guard(number))
	if _guards.size() > CROWD:
		_guards.pop_at(_dice.randi() % CROWD).free()
	var guard := _guards[_dice.randi() % _guards.size()]
	guard.position = Vector3(_dice.randf_range(-40, 40), 0, 0)
	var knock := KnockPing.new()
	knock.duration = [0.0, 0.0, 0.2, INF][number % 4] if number % 32 < 4 else 0.0
	knock.interval = 0.1
	Pings.emit(knock, guard)
	Pings.step(1.0 / 60)


func _add_guard(number: int) -> Node3D:
	var guard := Node3D.new()
	guard.name = "Guard%d" % number
	guard.add_child(PingActivator3D.new())
	var ears := PingListener3D.new()
	guard.add_child(ears)
	ears.add_child(PingMemory.new())
	ears.get_child(0).span = 0.5
	if number % 40 == 0:
		var brain := PingPythonComponent.new()
		brain.file = "res://tests/addon/support/python/porter.py"
		brain.python_class = "Porter"
		ears.add_child(brain)
	add_child(guard)
	ears.on(KnockPing, _on_knock.bind(number % 3), {wakes_for = 0.2})
	if _guards and number % 16 == 0:
		ears.forward_to(_guards[-1])
	return guard


func _on_knock(_ping: Ping, _locality: PingLocality, answer: int) -> int:
	_deliveries += 1
	return answer


# With everyone gone, the counts must be the same each time.
func _sample(number: int, is_weighed: bool) -> void:
	while _guards:
		_guards.pop_back().free()
	Pings.step(1)
	Pings.step(1)
	await get_tree().process_frame
	var stats := Pings.get_stats()
	var pids := [OS.get_process_id()]
	if Pings.transport == "process":
		pids.append(Pings._host.wire.transport._child._link._pid)
	var sample := {
		step = number,
		deliveries = _deliveries,
		objects = Performance.get_monitor(Performance.OBJECT_COUNT),
		held = [stats.live_pings, stats.anchors, stats.listeners, stats.handlers, stats.components],
		resident_bytes = pids.reduce(func(sum, pid): return sum + _resident_bytes(pid), 0),
	}
	if is_weighed:
		sample.python_bytes = _python_bytes()
		if Pings.transport == "process":  # Empties the journal of requests.
			Pings._host.wire.transport._take_checkpoint()
		sample.godot_bytes = OS.get_static_memory_usage()
	print("sample ", JSON.stringify(sample))


func _python_bytes() -> int:
	var weight := []
	var scales := PingPythonComponent.new()
	scales.file = "res://tests/faults/scales.py"
	scales.signalled.connect(func(_name, arguments): weight.assign(arguments))
	add_child(scales)
	scales.free()
	return weight[0]


func _resident_bytes(pid: int) -> int:
	var output := []
	OS.execute("cat", ["/proc/%d/statm" % pid], output)
	return int(output[0].split(" ")[1]) * 4096
