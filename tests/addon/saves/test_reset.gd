extends "res://tests/addon/support/stage.gd"

const DRUMMER := "res://tests/addon/saves/drummer.py"


func after_each() -> void:
	Pings.reset()


func test_pings_clock_budgets_memories_and_history_go_and_listeners_stay() -> void:
	var ears := add_ears("Ann")
	var memory: PingMemory = add(PingMemory.new(), {}, ears)
	memory.forgotten.connect(func(_trace): heard.append("forgotten"))
	var old := Pings.emit(endless())
	old.ended.connect(_emit_for_ever)
	step(5)
	check(Pings.explain(old, ears).delivered, "history has it before the reset")
	Pings.set_budget(0)
	Pings.set_budget(0, &"default")
	Pings.set_ray_budget(0)
	step()

	Pings.reset()
	check_eq(take_heard(), ["forgotten"])
	check_eq([Pings.time, Pings.get_live(), memory.get_traces()], [0.0, [], []])
	var stats := Pings.get_stats()
	check_eq([stats.live_pings, stats.backlog, stats.categories], [0, 0, {}])
	check(not Pings.explain(old, ears).delivered, "history has forgotten it")
	Pings.emit(with(Blast.new(), {occluded = true}))
	check_eq([step(0.25), Pings.time], [["Ann"], 0.25])


func test_the_budgets_of_the_settings_come_back() -> void:
	add_ears("Ann")
	ProjectSettings.set_setting("pings/hub/budget", 2)
	Pings.reset()
	ProjectSettings.set_setting("pings/hub/budget", -1)
	for _ping in 3:
		Pings.emit(Blast.new())
	check_eq([step().size(), step().size()], [2, 1])


func test_a_woken_guard_is_as_new() -> void:
	var guard := add_spot()
	var activator: PingActivator3D = add(PingActivator3D.new(), {}, guard)
	add(PingListener3D.new(), {}, guard).on(Ping, note("ears"), {wakes_for = 60})
	blast()
	check(activator.active, "a ping has woken him")
	Pings.reset()
	step()
	check(not activator.active, "he sleeps")


func test_chance_depends_on_the_seed_and_not_on_what_ran_before() -> void:
	for is_built_first in [false, true]:
		var first := _rolls(0, is_built_first)
		check(first.size() > 10 and first.size() < 54, "about half of the rolls succeed")
		add_ears("left behind", FAR)
		blast()
		check_eq(_rolls(0, is_built_first), first)
		check(_rolls(1, is_built_first) != first, "another seed rolls otherwise")


func test_what_python_emits_in_answer_ends_for_python_too() -> void:
	var drummer: PingPythonComponent = with(PingPythonComponent.new(), {file = DRUMMER})
	drummer.signalled.connect(func(_what, are_live): heard.append(are_live))
	add(drummer, {}, add(PingListener3D.new(), {}, add_spot()))
	check_eq(step(), [[true]])
	Pings.reset()
	check_eq([blast(), Pings.get_live()], [[[false, false]], []])
	check_eq(Pings._host.python._pings._lasting._nodes, {})


func test_the_overlay_keeps_no_mark_of_a_later_time() -> void:
	Pings.reset()
	Pings.show_overlay = true
	step(5)
	blast()
	await get_tree().process_frame
	var painter: Node = Pings._overlay.painters.values()[0]
	check_eq(painter.labels.size(), 1)
	Pings.reset()
	check_eq(painter.labels.size(), 0)
	Pings.show_overlay = false
	await physics_ticks()


func test_a_responder_may_not_reset() -> void:
	add_ears("Ann").on(Ping, func(_ping, _locality): Pings.reset())
	expect_error("reset can't be called during a step")
	blast()
	check(Pings.time > 0, "the clock has gone on")


func _emit_for_ever() -> void:
	Pings.emit(endless()).ended.connect(_emit_for_ever)


func _rolls(chance_seed: int, is_built_first: bool) -> Array:
	if not is_built_first:
		Pings.reset(chance_seed)
	var ears: PingListener3D = add(PingListener3D.new(), {radius = 0})
	for label in ["Ann", "Bob"]:
		ears.on(Ping, note(label), {by_chance = true})
	if is_built_first:
		Pings.reset(chance_seed)
	var rolls := []
	for number in 32:
		Pings.emit_at(Ping.new(), Vector3(0.5, 0, 0))
		rolls.append_array(step().map(func(label): return [number, label]))
	ears.free()
	return rolls
