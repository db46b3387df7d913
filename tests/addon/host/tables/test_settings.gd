extends "../../support/stage.gd"
## The project settings, each read by a host of the test's own.

const PingsScript := preload("res://addons/pings/runtime/pings.gd")


func test_budgets_come_from_the_settings() -> void:
	var pings := _host({"hub/budget": 3, "hub/category_budgets": {"chatter": 1}})
	add(PingGlobalListener.new()).on(Ping, func(ping, _at): heard.append(ping.category))
	for category in ["chatter", "chatter", "quests", "quests", "quests"]:
		pings.broadcast(with(Ping.new(), {category = category}))
	pings.step(0.1)
	check_eq(heard, ["chatter", "quests", "quests"])


func test_the_limit_of_live_pings_names_the_commonest_type() -> void:
	var pings := _host({"limits/max_live_pings": 3})
	for type in [Blast, Footstep, Footstep]:
		pings.emit(type.new())
	expect_error("2 of them footstep.gd")
	check_eq([pings.emit(Blast.new()), pings.emit(Blast.new())], [null, null])
	check_eq(on_a_thread(pings.emit.bind(Blast.new())), null)
	await physics_ticks(1)
	check_eq(pings.get_stats().categories.default.refusals, 3)
	pings.step(0.1)
	check(pings.emit(Blast.new()) != null)


func test_past_the_limit_of_deliveries_whole_pulses_wait() -> void:
	var pings := _host({"limits/max_deliveries": 2})
	["a", "b", "c"].map(add_ears)
	pings.emit(Blast.new())
	pings.emit(Blast.new())
	for _step in 2:
		pings.step(0.1)
		check_eq(take_heard(), ["a", "b", "c"])


func test_two_responders_that_answer_each_other_two_for_one_stay_bounded() -> void:
	var pings := _host({"limits/max_live_pings": 200})
	var ears = add(PingListener3D.new())
	ears.on(Blast, func(_p, _at): [Footstep.new(), Footstep.new()].map(pings.emit))
	ears.on(Footstep, func(_p, _at): [Blast.new(), Blast.new()].map(pings.emit))
	expect_warning("blast.gd")
	pings.emit(Blast.new())
	for _step in 100:
		pings.step(0.1)
		check(pings.get_live().size() in range(1, 201))


func test_the_step_callback_can_be_the_frame() -> void:
	var in_frames := _host({"engine/step_callback": "frame"})
	in_frames.auto_step = true
	add(PingGlobalListener.new()).on(
		Ping, func(_p, _at): heard.append(Engine.is_in_physics_frame())
	)
	in_frames.broadcast(Ping.new())
	await physics_ticks(3)
	check_eq(heard, [false])


func test_the_seed_decides_the_rolls() -> void:
	var rolls := [5, 5, 6].map(_lucky_pulses)
	check_eq(rolls[0], rolls[1])
	check(rolls[0] != rolls[2])


func test_each_bad_setting_is_named_and_its_default_is_used() -> void:
	var mistakes := {
		"engine/step_callback": "idle",
		"engine/seed": "lucky",
		"hub/budget": -5,
		"hub/category_budgets": {"default": "none"},
		"limits/max_live_pings": 0,
		"limits/max_deliveries": 0.5,
	}
	for setting in mistakes:
		expect_error("pings/" + setting)
	var pings := _host(mistakes)
	pings.auto_step = true
	add_ears("guard")
	pings.emit(Blast.new())
	await physics_ticks(1)
	check_eq(heard, ["guard"])


func test_600_steps_give_one_log_in_one_frame_or_many() -> void:
	var logs := []
	for steps_a_frame in [600, 1]:
		var pings := _host({})
		var ears = add(PingListener3D.new(), {position = Vector3(2, 0, 0)})
		ears.on(Blast, func(ping, _at): heard.append(ping.age), {by_chance = true})
		pings.emit(with(endless(), {interval = 0.07}))
		for index in 600:
			pings.step(1.0 / 60)
			if index % steps_a_frame == 0:
				await get_tree().process_frame
		logs.append(take_heard())
	check(logs[0].size() > 40)
	check_eq(logs[0], logs[1])


func _lucky_pulses(seed_value: int) -> Array:
	var pings := _host({"engine/seed": seed_value})
	var ears = add(PingListener3D.new(), {position = Vector3(2.5, 0, 0)})
	ears.on(Blast, func(_ping, _at): heard.append(pings.time), {by_chance = true})
	pings.emit(endless())
	for _step in 40:
		pings.step(1.0)
	return take_heard()


# Nodes that are added from now on register with it.
func _host(settings: Dictionary) -> PingsScript:
	for setting in settings:
		ProjectSettings.set_setting("pings/" + setting, settings[setting])
	var pings: PingsScript = add(PingsScript.new(), {auto_step = false})
	for setting in settings:
		ProjectSettings.set_setting("pings/" + setting, null)
	return pings
