extends "../../support/stage.gd"
## Categories, budgets, merging and send.


func after_each() -> void:
	Pings.set_budget(-1)
	for category in Pings.get_stats().categories:
		Pings.set_budget(-1, category)


func test_a_pause_menu_can_broadcast() -> void:
	add_hud("hud")
	add_ears("guard", FAR)
	add(PingListener2D.new()).on(Blast, note("sprite"))
	var waiting := Pings.broadcast(Blast.new())
	var before := Pings.time
	get_tree().paused = true
	check_eq(Pings.broadcast_now(Blast.new(), self), false)
	check_eq(take_heard(), ["guard", "sprite", "hud"])
	check_eq([waiting.is_live, Pings.time], [true, before])


func test_a_listener_keeps_to_its_categories() -> void:
	var journal := add_hud("journal")
	journal.categories = [&"quests"]
	add_hud("all")
	Pings.broadcast(with(Ping.new(), {category = &"quests"}))
	check_eq(blast(), ["journal", "all", "all"])
	journal.categories = []
	check_eq(blast(), ["journal", "all"])


func test_a_grenade_warning_overtakes_a_full_budget_of_footsteps() -> void:
	add(PingListener3D.new()).on(Ping, func(ping, _at): heard.append(ping.get_meta("label")))
	Pings.set_budget(3)
	for index in 7:
		Pings.emit(_labelled(index))
	check_eq(step(), [0, 1, 2])
	Pings.emit(_labelled("grenade", {priority = 1}))
	check_eq([step(), step(), step()], [["grenade", 3, 4], [5, 6], []])


func test_a_held_pulse_outlasts_its_duration_and_shows_in_the_stats() -> void:
	var guard := add_ears("guard", FAR)
	Pings.set_budget(0, &"held")
	Pings.emit(with(Blast.new(), {category = &"held", duration = 0.2}))
	step()
	check_eq(step(5.0), [])
	var stats := Pings.get_stats()
	check_eq(stats.backlog, 1)
	check_eq(stats.categories.held, {"depth": 1, "longest_wait": 5.0, "refusals": 0, "budget": 0})
	guard.position = Vector3.ZERO
	Pings.set_budget(-1, &"held")
	check_eq([step(), step()], [["guard"], []])


func test_a_flood_starves_no_other_category() -> void:
	add(PingGlobalListener.new()).on(Ping, func(ping, _at): heard.append(ping.get_meta("label")))
	Pings.set_budget(100)
	for index in 50_000:
		Pings.broadcast(_labelled(index, {category = &"flood"}))
	var arrived := step()
	Pings.broadcast(_labelled(-1, {category = &"quests"}))
	arrived += step()
	check_eq([arrived.size(), arrived.count(-1)], [200, 1])
	arrived.erase(-1)
	while Pings.get_stats().backlog > 45_000:
		arrived += step()
	Pings.set_budget(-1)
	check(arrived + step() == range(50_000), "each arrives once and in order")


func test_a_merging_ping_replaces_its_sources_waiting_one() -> void:
	add(PingListener3D.new()).on(Ping, func(ping, _at): heard.append(ping.get_meta("label")))
	var guns := [add_spot(), add_spot()]
	Pings.set_budget(0)
	var old := Pings.emit(_labelled("old", {merges = true}), guns[0])
	old.ended.connect(func(): heard.append("replaced"))
	Pings.emit(_labelled("other gun", {merges = true}), guns[1])
	step()
	Pings.emit(_labelled("new", {merges = true}), guns[0])
	check_eq(step(), ["replaced"])
	Pings.set_budget(-1)
	check_eq(step(), ["new", "other gun"])


func test_a_growing_backlog_gets_one_warning() -> void:
	Pings.set_budget(1)
	expect_warning('backlog of category "default" keeps growing')
	for _step in 320:
		for _shot in 2:
			Pings.emit(Stomp.new())
		step()


func test_a_bad_budget_changes_nothing() -> void:
	add_hud("hud")
	Pings.set_budget(0)
	expect_error("pulses must be from -1")
	Pings.set_budget(-2)
	check_eq(blast(), [])


func test_send_ignores_range_budget_and_pause() -> void:
	var guard := add_ears("guard", FAR)
	add_hud("hud")
	Pings.set_budget(0)
	get_tree().paused = true
	var ping := Blast.new()
	check_eq(Pings.send(ping, guard, self), false)
	check_eq([take_heard(), ping.is_live, ping.source], [["guard"], false, self])
	Pings.send(ping)
	check_eq(heard, ["hud"])


func test_send_runs_the_chain_and_says_whether_it_was_consumed() -> void:
	var truck := add_ears("truck")
	truck.forward_to(add_ears("armour", FAR, self, Ping.Response.CONSUME))
	truck.forward_to(add_ears("driver", FAR))
	check_eq(Pings.send(Blast.new(), truck), true)
	check_eq(take_heard(), ["truck", "armour"])
	truck.enabled = false
	check_eq(Pings.send(Blast.new(), truck), false)
	check_eq(heard, [])


func test_a_send_leaves_emitted_pings_for_the_step() -> void:
	var guard := add_ears("guard")
	var emitted := Pings.emit(Blast.new())
	Pings.send(Footstep.new(), guard)
	check_eq(take_heard(), ["guard"])
	check_eq(step(), ["guard"])
	check_near(emitted.start_time, Pings.time)


func test_a_send_inside_a_pulse_runs_at_once_and_the_pulse_goes_on() -> void:
	var radio := add_ears("radio", FAR, self, Ping.Response.CLAIM)
	add_ears("near").on(Blast, func(_p, _at): heard.append(Pings.send(Footstep.new(), radio)))
	add_ears("far", Vector3(1, 0, 0))
	check_eq(blast(), ["near", "radio", true, "far"])


func test_sends_that_loop_stop_at_32_with_one_error() -> void:
	var hud := add_hud("hud")
	var twice := func(_ping, _locality):
		Pings.send(Blast.new())
		Pings.send(Blast.new())
	hud.on(Blast, twice)
	expect_error("blast.gd is nested more than 32 deep")
	Pings.send(Blast.new())
	check_eq(take_heard().size(), 32)
	Pings.send(Footstep.new())
	check_eq([heard, Pings.get_live()], [["hud"], []])


func test_a_bad_send_names_its_cause() -> void:
	add_hud("hud")
	expect_error("listener must be a ping listener")
	check_eq(Pings.send(Blast.new(), add_spot()), false)
	expect_error("still live")
	check_eq(Pings.send(Pings.emit(Blast.new())), false)
	expect_error("ping must be a Ping")
	check_eq(Pings.send(null), false)
	check_eq(heard, [])


func _labelled(label: Variant, fields := {}) -> Ping:
	var ping := Footstep.new()
	ping.set_meta("label", label)
	return with(ping, fields)
