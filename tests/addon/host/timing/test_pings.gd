extends "../../support/stage.gd"
## A ping's fields and its life, from the emit to the end.


func test_emit_takes_the_sources_position_at_the_call() -> void:
	add_ears("guard", Vector3(10, 0, 0))
	var player := add_spot(Vector3(4, 0, 0), add_spot(Vector3(6, 0, 0)))
	var given := Blast.new()
	check_eq(Pings.emit(given, player), given)
	player.position = FAR
	check_eq(step(), ["guard"])
	check_eq([given.position, given.source], [Vector3(10, 0, 0), player])


func test_a_source_with_no_place_leaves_the_pings_own() -> void:
	check_eq(Pings.emit(with(Blast.new(), {position = FAR}), self).position, FAR)


func test_pulses_start_after_the_delay_and_stop_within_the_duration() -> void:
	add(PingListener3D.new()).on(Blast, func(ping, _at): heard.append(ping.age))
	var ping := Pings.emit(with(Blast.new(), {delay = 0.2, duration = 0.9, interval = 0.3}))
	ping.ended.connect(func(): heard.append(-1.0))
	var emitted_at := Pings.time
	for _step in 20:
		Pings.step(0.1)
	check_near(heard, [0.0, 0.3, 0.6, -1.0])
	check_near(ping.start_time, emitted_at + 0.3)


func test_an_echo_waits_a_step() -> void:
	var ears := add_ears("guard")
	ears.on(Blast, func(_ping, _at): Pings.emit(Footstep.new()))
	check_eq([blast(), step(), step()], [["guard"], ["guard"], []])


func test_a_ping_follows_its_source() -> void:
	add_ears("guard")
	var car := add_spot(FAR)
	var siren := Pings.emit(with(endless(), {follows_source = true}), car)
	check_eq(step(), [])
	car.position = Vector3(1, 0, 0)
	check_eq(step(), ["guard"])
	check_eq(siren.position, Vector3(1, 0, 0))


func test_a_followed_source_that_goes_nan_costs_one_warning() -> void:
	add_ears("guard")
	var car = add(Node3D.new(), {name = "Wreck"})
	var siren := Pings.emit(with(endless(), {follows_source = true}), car)
	step()
	car.position.x = NAN
	expect_warning("Wreck")
	step()
	step()
	check(siren.position.is_finite())
	car.position.x = 0.0
	check_eq(step(), ["guard"])


func test_only_position_and_radius_change_while_live() -> void:
	add_ears("guard", Vector3(10, 0, 0))
	var ping := Pings.emit(endless())
	check_eq(step(), [])
	ping.radius = 10.0
	check_eq(step(), ["guard"])
	ping.position = FAR
	check_eq(step(), [])
	for field in ["delay", "duration", "interval", "priority"]:
		expect_error("%s can't change while a ping is live" % field)
		ping.set(field, 1)
	check_eq([ping.delay, ping.duration, ping.interval, ping.priority], [0.0, INF, 0.0, 0])


func test_each_falloff_halfway_out() -> void:
	var halfway := Vector3(2.5, 0, 0)
	add(PingListener3D.new(), {position = halfway}).on(
		Ping, func(_p, at): heard.append(at.attenuation)
	)
	var asked := []
	for falloff in Ping.Falloff.values():
		var ping := Pings.emit(with(Blast.new(), {falloff = falloff}))
		asked.append(ping.attenuation_at(halfway))
	var expected := [0.5, 0.5, 0.75 / 7.25, 1.0]
	check_near(step(), expected)
	check_near(asked, expected)
	check_near([Blast.new().attenuation_at(FAR), Blast.new().attenuation_at(halfway, 5)], [0, 0.75])


func test_cancel_acts_in_the_middle_of_a_step() -> void:
	var first := Pings.emit(endless())
	var second := Pings.emit(Blast.new())
	first.ended.connect(func(): heard.append("ended"))
	add_ears("near").on(Blast, func(_ping, _at): [first, second].map(func(each): each.cancel()))
	add_ears("far", Vector3(1, 0, 0))
	add_hud("hud")
	check_eq(step(), ["near", "ended"])
	first.cancel()
	check_eq(step(), [])


func test_a_live_ping_is_refused_and_an_ended_one_starts_afresh() -> void:
	add_ears("guard", Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	var ping := Pings.emit(endless())
	step()
	expect_error("still live")
	check_eq(Pings.emit_at(ping, FAR), null)
	check_eq([ping.position, ping.acknowledgements.size()], [Vector3.ZERO, 1])
	ping.cancel()
	check_eq(Pings.emit(ping), ping)
	check_eq(ping.acknowledgements, [])
	check_eq(step(), ["guard"])


func test_a_ping_can_be_emitted_again_from_its_own_end() -> void:
	add_ears("guard")
	var ping := Pings.emit(Blast.new())
	var again := func(): Pings.emit(ping)
	ping.ended.connect(again)
	check_eq([step(), step()], [["guard"], ["guard"]])
	Pings.clear()
	check_eq(step(), ["guard"])
	ping.ended.disconnect(again)


func test_live_pings_are_found_and_cancelled_by_type_and_source() -> void:
	var player := add_spot()
	var stomp := Pings.emit(Stomp.new(), player)
	var own_blast := Pings.emit(Blast.new(), player)
	var footstep := Pings.emit(Footstep.new())
	check_eq(Pings.get_live(Footstep), [stomp, footstep])
	check_eq(Pings.get_live(null, player), [stomp, own_blast])
	Pings.cancel_from(player, Footstep)
	check_eq(Pings.get_live(), [own_blast, footstep])
	expect_error("source must not be null")
	Pings.cancel_from(null)
	check_eq(Pings.get_live().size(), 2)


func test_a_bad_field_is_named_and_keeps_its_value() -> void:
	var mistakes := {
		radius = [-1.0, NAN],
		delay = [-1.0, NAN, INF, 1e30],
		duration = [-1.0, NAN, 1e30],
		interval = [-INF, NAN, 1e30],
		position = [Vector3(NAN, 0, 0), Vector3(0, 1e39, 0)],
		position_2d = [Vector2(INF, 0)],
		category = [&""],
		priority = [1 << 40],
		falloff = [9],
		is_live = [true],
		age = [1.0],
	}
	for field in mistakes:
		expect_error("Pings: %s " % field, mistakes[field].size())
		for value in mistakes[field]:
			check_eq(with(Blast.new(), {field: value}).get(field), Blast.new().get(field), field)


func test_a_bad_emit_returns_null_and_changes_nothing() -> void:
	var ping := Blast.new()
	var stray = with(Node3D.new(), {name = "Stray"})
	expect_error("ping must be a Ping")
	check_eq(Pings.emit(null), null)
	expect_error("position must be finite", 2)
	check_eq(Pings.emit_at(ping, Vector3(INF, 0, 0)), null)
	check_eq(Pings.emit_at_2d(ping, Vector2(0, NAN)), null)
	expect_error("source Stray is not in the tree")
	check_eq(Pings.emit(ping, stray), null)
	expect_error("position of source Stray")
	check_eq(Pings.emit(ping, add(stray, {position = Vector3(NAN, 0, 0)})), null)
	check_eq([ping.position, ping.source, Pings.get_live()], [Vector3.ZERO, null, []])


func test_a_bad_step_leaves_the_clock() -> void:
	var before := Pings.time
	expect_error("Pings: dt ", 4)
	[-1.0, NAN, INF, 1e30].map(Pings.step)
	check_eq(Pings.time, before)


func test_a_radius_too_big_for_float32_reaches_everyone_in_full() -> void:
	add(PingListener3D.new(), {position = FAR}).on(Ping, func(_p, at): heard.append(at.attenuation))
	for radius in [1e300, INF]:
		Pings.emit(with(Ping.new(), {radius = radius}))
	check_eq(step(), [1.0, 1.0])
