extends "res://tests/addon/support/barracks.gd"


func test_a_report_has_its_place_in_2d_too() -> void:
	var values := {last_position_2d = Vector2(3, 4), velocity = Vector3(1, 2, 0)}
	var report: PingReport = with(PingReport.new(), values)
	check_eq([report.last_position, report.velocity_2d], [Vector3(3, 4, 0), Vector2(1, 2)])


func test_a_shout_tells_those_near_where_and_who_told_them() -> void:
	await in_both(
		func() -> void:
			var minds := [put_guard(), put_guard("Bob", 4), put_guard("Cy", 6)]
			var thief := put_person("Thief", -30)
			settings.stages[1].report_radius = 5.0 * (PIXELS if flat else 1.0)
			minds[0].raise_awareness(thief, 1.0)
			take_heard()
			check_eq(step(0), ["Bob noticed", "Bob >wary"])
			var trace: PingMindTrace = minds[1].get_trace(thief)
			check_eq([trace.awareness, trace.told_by.name], [0.5, "Ann"])
			check_near(trace.position.x, thief.position.x)
			var report: PingReport = minds[1].report(trace, settings.stages[1].report_radius)
			check_eq([report.about, report.told_by.name, report.source.name], [thief, "Ann", "Bob"])
			step(0)
			check_near(minds.map(func(mind): return mind.awareness), [1.0, 0.5, 0.25])
	)


func test_a_radio_reaches_the_whole_team_and_no_other() -> void:
	var minds := [put_guard(), put_guard("Bob", 400), put_guard("Cy", 1)]
	for index in 3:
		add(PingTeam.new(), {team = &"red" if index < 2 else &"blue"}, minds[index].get_parent())
	minds[0].raise_awareness(put_person("Thief"), 1.0)
	minds[0].report(minds[0].strongest)
	step(0)
	check_near(minds.map(func(mind): return mind.awareness), [1.0, 0.5, 0.0])


func test_a_game_emits_or_sends_a_report_of_its_own() -> void:
	var mind := put_guard()
	var thief := put_person("Thief")
	Pings.emit(with(PingReport.new(), {about = thief, last_position = Vector3.UP}), put("Node"))
	step()
	check_eq([mind.awareness, mind.get_trace(thief).position], [0.5, Vector3.UP])
	mind.clear()
	take_heard()
	Pings.send(with(PingReport.new(), {awareness = 0.6}), mind.get_node("../Ears"))
	check_eq([take_heard(), mind.awareness], [["Ann noticed", "Ann >wary"], 0.3])


func test_an_occluded_shout_goes_round_a_wall() -> void:
	start_level(true)
	add(PingPaths2D.new(), {}, put_map(cells_in(Rect2i(1, -3, 1, 6))))
	var minds := [put_guard(), put_guard("Bob", 3)]
	await physics_ticks(2)
	minds[0].raise_awareness(put_person("Thief", -30), 1.0)
	for radius: float in [7.0, 8.0]:
		minds[0].report(minds[0].strongest, radius * PIXELS, true)
		step(0)
		check_eq(minds[1].awareness, 0.5 if radius > 1 + 2 * sqrt(10) else 0.0)
	minds[1].clear()
	var bell: PingReport = with(PingReport.new(), {radius = 8 * PIXELS, occluded = true})
	Pings.emit(bell, minds[0].get_parent())
	step(0)
	check_eq(minds[1].awareness, 0.5)


func test_an_emitter_under_a_visible_thief_feeds_his_trace() -> void:
	var mind := put_guard()
	var thief := put_person("Thief", 1)
	add(PingVisible3D.new(), {}, thief)
	bang(put("Node", at(1), thief))
	check_eq(mind.get_traces().map(func(trace: PingTrace): return trace.source), [thief])
