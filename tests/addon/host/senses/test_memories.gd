extends "res://tests/harness/suite.gd"

var _ears: PingListener3D
var _memory: PingMemory


func before_each() -> void:
	Pings.auto_step = false
	_ears = PingListener3D.new()
	_memory = PingMemory.new()
	_memory.gain = 0.5
	_memory.decay = 0.125
	_ears.add_child(_memory)
	add_child(_ears)


func test_awareness_falls_through_quiet_steps_and_stays_once_forgotten() -> void:
	_memory.span = 2.0
	var trace := _hear()
	var curve := []
	for _step in 4:
		Pings.step(1.0)
		curve.append(trace.awareness)
	check_eq(curve, [0.375, 0.25, 0.25, 0.25])


func test_a_responder_sees_the_pulse_at_once_and_the_awareness_of_the_last_step() -> void:
	var trace := _hear()
	Pings.step(1.0)
	var seen := []
	var later := PingResponder.new()
	_ears.add_child(later)
	later.on(Ping, func(_ping, _at): seen.assign([trace.position.x, trace.age, trace.awareness]))
	Pings.emit_at(Ping.new(), Vector3(0.5, 0, 0))
	Pings.step(1.0)
	check_eq(seen, [0.5, 0.0, 0.375])
	check_eq(trace.awareness, 0.5)


func test_a_change_in_a_quiet_time_counts_from_the_next_step() -> void:
	_memory.threshold = 0.75
	var trace := _hear()
	Pings.step(1.0)
	trace.awareness = 0.875
	check_eq([trace.awareness, trace.is_noticed], [0.875, false])
	Pings.step(1.0)
	check_eq([trace.awareness, trace.is_noticed], [0.75, true])
	_memory.decay = 0.25
	check_eq(trace.awareness, 0.75)
	Pings.step(1.0)
	check_eq(trace.awareness, 0.375)
	_memory.span = 1.0
	Pings.step(0.0)
	check_eq(_memory.get_traces(), [])


func test_a_send_after_quiet_steps_feeds_the_trace_at_its_own_time() -> void:
	var trace := _hear()
	for _step in 3:
		Pings.step(1.0)
	Pings.send(Ping.new(), _ears)
	Pings.step(1.0)
	check_eq([trace.awareness, trace.age], [0.5, 1.0])


func _hear() -> PingTrace:
	Pings.emit_at(Ping.new(), Vector3.ZERO)
	Pings.step(1.0)
	return _memory.get_trace(null)
