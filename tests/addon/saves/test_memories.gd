extends "res://tests/addon/support/stage.gd"


func test_each_noticed_gets_its_forgotten_whatever_is_loaded_between() -> void:
	_add_memory({threshold = 0.5})
	var calm := _saved()
	_noise(1)
	_noise(8)  # Too faint to notice.
	var alert := _saved()
	Pings.load_state(calm)
	check_eq(take_heard(), ["+1", "-1"])
	Pings.load_state(alert)
	Pings.load_state(alert)
	check_eq([take_heard(), step(9)], [["+1", "-1", "+1"], ["-1"]])


func test_sources_that_are_gone_keep_their_own_traces_and_go_on_feeding_them() -> void:
	var memory := _add_memory()
	_noise(1).free()
	_noise(2, 9).free()
	var missed := _noise(3, 9)
	Pings.emit_at(Ping.new(), Vector3(4, 0, 0))
	Pings.step(0)
	var save := _saved()
	var path := str(missed.get_path())
	missed.free()
	check_eq([Pings.load_state(save), Pings.load_state(_saved())], [[path], []])
	Pings.step(1)
	var traces := memory.get_traces().map(
		func(each): return [each.position.x, each.age, each.source]
	)
	traces.sort()
	check_eq(traces, [[1.0, 1.0, null], [2.0, 0.0, null], [3.0, 0.0, null], [4.0, 1.0, null]])
	check_eq(memory.get_trace(null).position.x, 4.0)


func test_format_1_keeps_every_trace_of_a_freed_source() -> void:
	var memory := _add_memory()
	for x in [1, 2, 3]:
		_noise(x).free()
	var save := _saved().merged({version = 1}, true)
	save.traces.map(func(trace): trace.erase("source_number"))
	check_eq(Pings.load_state(save), [])
	check_eq(memory.get_traces().map(func(trace): return trace.position.x), [1.0, 2.0, 3.0])


func test_an_assigned_awareness_decays_from_there_and_is_saved() -> void:
	var memory := _add_memory({gain = 0.2, decay = 0.1, threshold = 0.7, span = 4})
	var source := _noise(0)
	step(2)
	memory.get_trace(source).awareness = 0.6
	Pings.load_state(_saved())
	var trace := memory.get_trace(source)
	check_eq(step(1), [])
	check_near([trace.awareness, trace.age], [0.5, 3.0])
	trace.awareness += 5
	check_eq([trace.awareness, step(0.5)], [1.0, ["+0"]])
	check_near(trace.awareness, 0.95)
	check_eq(step(0.5), ["-0"])


func test_a_responders_assignment_comes_between_the_pulses_around_it() -> void:
	var memory := _add_memory({gain = 0.25, decay = 0})
	memory.get_parent().on(Blast, func(_ping, _locality): memory.get_trace(null).awareness = 0.1)
	for type: Script in [Ping, Blast, Ping]:
		Pings.emit(type.new())
	step()
	check_near(memory.get_trace(null).awareness, 0.35)


func test_a_trace_that_is_made_unnoticed_is_noticed_again_at_the_threshold() -> void:
	var memory := _add_memory({decay = 0.25, threshold = 0.8})
	var source := _noise(0)
	check_eq(step(1), ["+0"])
	memory.get_trace(source).is_noticed = false
	check_eq(step(0), [])
	Pings.emit(Ping.new(), source)
	check_eq(step(0), ["+0"])


func test_no_other_assignment_to_a_trace_is_ignored_in_silence() -> void:
	var memory := _add_memory()
	var trace := memory.get_trace(_noise(1))
	trace.position_2d = Vector2(3, 4)
	trace.strength = 2
	for field in ["source is read-only", "age is read-only", "awareness must be 0 to 1"]:
		expect_error(field)
	trace.source = self
	trace.age = 1
	trace.awareness = NAN
	Pings.load_state(_saved())
	trace = memory.get_traces()[0]
	check_eq([trace.position, trace.strength], [Vector3(3, 4, 0), 2.0])


func _saved() -> Dictionary:
	return JSON.parse_string(JSON.stringify(Pings.save_state()))


# Its signals are noted with the x of their traces.
func _add_memory(settings := {}) -> PingMemory:
	var memory: PingMemory = add(
		PingMemory.new(), settings, add(PingListener3D.new(), {radius = 9})
	)
	memory.noticed.connect(func(trace): heard.append("+%d" % trace.position.x))
	memory.forgotten.connect(func(trace): heard.append("-%d" % trace.position.x))
	return memory


func _noise(x: float, duration := 0.0) -> Node3D:
	var source := add_spot(Vector3(x, 0, 0))
	Pings.emit(with(Ping.new(), {duration = duration}), source)
	Pings.step(0)
	return source
