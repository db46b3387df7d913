extends "res://tests/addon/support/barracks.gd"

const EngineProcess := preload("res://tests/faults/engine_process.gd")
const MindMeters := preload("res://addons/pings/debug/mind_meters.gd")
const WatchedTransport := preload("res://tests/addon/support/watched_transport.gd")


func test_noises_raise_the_stages_up_to_their_cap_and_those_wind_down() -> void:
	await in_both(
		func() -> void:
			var mind := put_guard()
			var thief := put_person("Thief", 3)
			check_eq(bang(thief), ["Ann noticed", "Ann >wary"])
			check_eq([bang(thief), bang(thief), bang(thief)], [[], ["Ann wary>angry"], []])
			var trace := mind.get_trace(thief)
			check_eq([mind.stage, trace.stage, trace.source], [&"angry", &"angry", thief])
			check_near([mind.awareness, trace.raised_by.values()[0]], [0.9, 0.9])
			check_near(trace.position_2d, Vector2(48 if flat else 3, 0))
			check_eq(wait(2.5), [])
			check_near([trace.awareness, trace.age], [0.85, 2.5])
			check_eq(wait(1), ["Ann angry>wary"])
			check_eq(wait(11), ["Ann wary>", "Ann forgot"])
			check_eq([mind.stage, mind.awareness, mind.strongest], [&"", 0.0, null])
			check_eq([trace.awareness, trace.source], [0.0, thief], "a kept trace stays readable")
	)


func test_a_bare_mind_under_a_guard_spots_a_thief_with_no_wiring() -> void:
	await in_both(
		func() -> void:
			var guard := put_person("Ann")
			var mind := give_mind(guard, {settings = null})
			var zone: PingViewZone = with(PingViewZone.new(), {range = 160 if flat else 10})
			var eyes: Node = PingEyes2D.new() if flat else PingEyes3D.new()
			add(eyes, {zones = [zone] as Array[PingViewZone]}, put("Node", at(0), guard))
			var thief := put_person("Thief")
			thief.position = at(5) if flat else at(0, 0, -5)
			for body: Node in [guard, thief]:
				add(PingVisible2D.new() if flat else PingVisible3D.new(), {}, body)
			# Half the range gives half the strength, and a guard's rate is 1.
			check_eq(wait(1.8), ["Ann noticed", "Ann >suspicious", "Ann suspicious>searching"])
			check_eq(wait(0.4), ["Ann searching>alerted"])
			check_eq(mind.get_traces().map(func(each): return each.source), [thief])
	)


func test_minds_with_no_settings_share_a_guards() -> void:
	var guard := put_person("Ann")
	var mind := give_mind(guard, {settings = null})
	mind.raise_awareness(put_person("Thief"), 0.3)
	var ready_made: PingMindSettings = load("res://addons/pings/minds/guard.tres")
	ready_made.stages[0].at = 0.4
	check_eq(step(0), ["Ann noticed", "Ann >suspicious", "Ann suspicious>"])
	ready_made.stages[0].at = 0.25


func test_each_ready_mind_is_sound() -> void:
	var thief := put_person("Thief")
	var files := DirAccess.get_files_at("res://addons/pings/minds")
	check_eq(files.size(), 5)
	for file in files:
		settings = load("res://addons/pings/minds/" + file)
		var mind := put_guard()
		mind.raise_awareness(thief, 1.0)
		check_eq(
			[mind.stage, Pings.get_live(PingReport, mind.get_parent()).size()], [&"alerted", 1]
		)


func test_the_ready_dog_smells_a_trail_and_the_ready_guard_does_not() -> void:
	var minds := ["dog", "guard"].map(
		func(kind: String) -> PingMind:
			settings = load("res://addons/pings/minds/%s.tres" % kind)
			return put_guard(kind, 0.25)
	)
	Pings.emit(PingScent.new(), put_person("Thief"))
	wait(5)
	check_eq(minds.map(func(mind): return mind.stage), [&"searching", &""])


func test_a_game_raises_lowers_and_clears_with_the_signals_at_once() -> void:
	var mind := put_guard()
	var thief := put_person("Thief", 3)
	mind.raise_awareness(thief, 1.0)
	check_eq(take_heard(), ["Ann noticed", "Ann >wary", "Ann wary>angry"])
	mind.raise_awareness(null, 0.1, Vector2(7, 8))
	var traces := mind.get_traces()
	check_eq(traces, [mind.get_trace(thief), mind.get_trace(null)])
	check_eq([traces[0].position, traces[1].position], [Vector3(3, 0, 0), Vector3(7, 8, 0)])
	mind.lower_awareness(thief, 0.5)
	check_eq([take_heard(), mind.awareness], [["Ann angry>wary"], 0.5])
	traces[1].awareness = 0.6
	traces[1].position = Vector3.ONE
	check_eq([take_heard(), mind.strongest.position], [["Ann noticed", "Ann >wary"], Vector3.ONE])
	check("Thief" in mind.why(), mind.why())
	mind.clear()
	check_eq([take_heard().count("Ann forgot"), mind.get_traces()], [2, []])


func test_a_trace_can_stand_for_its_source() -> void:
	var mind := put_guard()
	mind.raise_awareness(null, 0.5, Vector3.RIGHT)
	mind.raise_awareness(null, 0.25, Vector3(9, 0, 0))
	var near := mind.get_traces()[0]
	var far := mind.get_traces()[1]
	mind.raise_awareness(far, 0.5)
	mind.lower_awareness(near, 0.25)
	check_eq(mind.get_traces(), [far, near])
	check_eq([far.awareness, far.position, near.awareness], [0.75, Vector3(9, 0, 0), 0.25])
	var other := put_guard("Bob")
	expect_error("another mind's", 2)
	other.raise_awareness(far, 0.1)
	other.lower_awareness(far, 0.1)
	check_eq([other.get_traces(), far.awareness], [[], 0.75])


func test_a_callback_may_change_its_mind_or_free_the_guard() -> void:
	var thief := put_person("Thief", 3)
	var hothead := put_guard()
	hothead.noticed.connect(func(trace): hothead.raise_awareness(trace.source, 1.0))
	var victim := put_guard("Bob", 7)
	hothead.noticed.connect(func(_trace): victim.get_parent().free())
	check_eq(bang(thief), ["Ann noticed", "Ann >wary", "Ann wary>angry"])


func test_a_trace_outlives_its_source_and_its_mind() -> void:
	var before := baseline()
	var mind := put_guard()
	var thief := put_person("Thief", 3)
	bang(thief)
	var trace := mind.strongest
	thief.free()
	check_eq([wait(2.2), trace.source, mind.get_trace(null)], [[], null, trace])
	mind.get_parent().free()
	check_eq(wait(5), [])
	check_near([trace.awareness, trace.position.x, trace.age], [0.28, 3.0, 2.2])
	level.free()
	check_eq(counts(), before)


func test_an_edit_to_shared_settings_reaches_every_mind_and_they_keep_what_they_know() -> void:
	var minds := [put_guard(), put_guard("Bob", -1)]
	var thief := put_person("Thief", 3)
	bang(thief)
	settings.senses[0].gain = 0.1
	check_eq(bang(thief), [])
	check_near(minds.map(func(mind): return mind.awareness), [0.4, 0.4])
	for field: Array in [[&"cap", 0.0, 0.9], [&"relations", PingSense.Relation.FRIENDS, 7]]:
		settings.senses[0].set(field[0], field[1])
		bang(thief)
		settings.senses[0].set(field[0], field[2])
	check_near(minds[0].awareness, 0.4)
	settings.stages[1].at = 0.35
	check_eq(step(0), ["Ann wary>angry", "Bob wary>angry"])
	settings.stages = [stage(&"cross", 0.1)]
	check_eq(step(0), ["Ann angry>cross", "Bob angry>cross"])
	settings.stages[0].name = &"vexed"
	check_eq(bang(thief), ["Ann cross>vexed", "Bob cross>vexed"])
	check_near(minds[0].get_trace(thief).awareness, 0.5)


func test_bad_settings_are_named_once_and_the_last_good_ones_stay() -> void:
	put_guard()
	put_guard("Bob", 99)
	var thief := put_person("Thief", 3)
	step()
	settings.stages[0].at = 0.9
	expect_error("List the stages from lowest to highest")
	check_eq(bang(thief), ["Ann noticed", "Ann >wary"])
	settings.stages[0].at = 0.25
	settings.senses = [null, sense(MindMeters, {gain = 1})]
	expect_error("A sense has no known ping type")
	step()


func test_mistakes_are_named() -> void:
	var mind := put_guard()
	var other := put_guard("Bob")
	other.raise_awareness(self, 0.1)
	expect_error("needs a source, or a position", 2)
	mind.raise_awareness(null, 1.0)
	mind.raise_awareness(self, 1.0, "here")
	expect_error("amount must be 0 or more")
	mind.raise_awareness(self, NAN)
	expect_error("pass one of get_traces()", 2)
	check_eq([mind.report(null), mind.report(other.strongest)], [null, null])
	expect_error("stage is read-only")
	mind.stage = &"angry"
	expect_error("must be a ping listener")
	mind.listeners = [level]
	step()
	var unborn := PingMind.new()
	expect_error("needs a mind that has been in the tree")
	unborn.raise_awareness(self, 1.0)
	check_eq([unborn.stage, unborn.awareness, unborn.get_traces()], [&"", 0.0, []])
	unborn.free()


func test_meters_cost_one_exchange_a_step_and_none_while_all_are_calm() -> void:
	var minds := range(20).map(func(number): return put_guard("Guard%d" % number))
	var read_all := func(): return minds.reduce(func(sum, mind): return sum + mind.awareness, 0.0)
	step()
	var spy := WatchedTransport.new()
	step(0.01)
	check_eq([read_all.call(), spy.count], [0.0, 0])
	bang(put_person("Thief", 3))
	spy.count = 0
	for _step in 5:
		step(0.01)
		check_near(read_all.call(), 6.0)
	check_eq(spy.count, 5)
	spy.remove()


func test_a_callback_reads_its_trace_with_no_exchange() -> void:
	var mind := put_guard()
	var thief := put_person("Thief", 3)
	bang(thief)
	var spy := WatchedTransport.new()
	spy.exchanging.connect(func(): heard.append("exchange"))
	mind.stage_changed.connect(func(trace, _before, _after): heard.append(trace.position.x))
	check_eq(step(3).slice(-2), ["Ann wary>", 3.0])
	spy.remove()


func test_it_sleeps_with_its_activator_unless_the_sense_wakes_it() -> void:
	var mind := put_guard()
	var activator: PingActivator3D = add(PingActivator3D.new(), {}, mind.get_parent())
	var thief := put_person("Thief", 3)
	step()
	check_eq([bang(thief), activator.active], [[], false])
	settings.senses[0].wakes_for = 5.0
	check_eq([bang(thief), activator.active], [["Ann noticed", "Ann >wary"], true])


func test_a_restart_of_the_engine_loses_nothing() -> void:
	var mind := put_guard()
	mind.raise_awareness(put_person("Thief", 3), 0.9)
	wait(2.5)
	if Pings.transport == "process":
		expect_warning("the engine was restarted")
		EngineProcess.signal_it("KILL")
	check_near(mind.awareness, 0.85)
	check_eq(wait(1), ["Ann angry>wary"])


func test_on_a_client_it_decides_nothing_until_that_has_left() -> void:
	var mind := put_guard()
	var thief := put_person("Thief", 3)
	bang(thief)
	var save := Pings.save_state()
	Pings._host.is_client = true  # tests/addon/net has real ones.
	check_eq(take_heard(), ["Ann wary>", "Ann forgot"])
	expect_error("has no effect on a client")
	mind.raise_awareness(thief, 1.0)
	Pings.load_state(save)
	check_eq([bang(thief), mind.get_traces()], [[], []])
	Pings._host.is_client = false
	check_eq(bang(thief), ["Ann noticed", "Ann >wary"])


func test_the_overlay_has_a_meter_for_each_mind_that_is_aware() -> void:
	Pings.show_overlay = true
	var mind := put_guard()
	put_guard("Bob", 99)
	bang(put_person("Thief", 3))
	await physics_ticks(2)
	var shown: Array = Pings._overlay.meters.values()[0].minds
	check_eq([shown.size(), shown[0].node, MindMeters.caption_of(mind)], [1, mind, "wary 30%"])
	Pings.show_overlay = false
	await physics_ticks(2)
