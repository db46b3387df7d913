extends "res://tests/addon/support/stage.gd"


func test_a_ping_from_another_peer_is_not_saved_and_goes_on_through_a_load() -> void:
	add(PingNetwork.new())
	add_ears("Ann")
	add_ears("Bob", Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	var early := Pings.save_state()
	step(60)
	var remote: Ping = Pings.emit(with(Ping.new(), {duration = 1, interval = 0.25, peer_id = 7}))
	remote.ended.connect(func(): heard.append("ended"))
	check_eq(step() + step(), ["Ann", "Bob"])
	var arriving: Ping = Pings.emit(with(Ping.new(), {peer_id = 7, delay = 5}))
	check_eq(Pings.save_state().pings, [])

	check_eq(Pings.load_state(early), [])
	check_eq(Pings.get_live(), [remote, arriving])
	check_near([remote.age, Pings.time - remote.acknowledgements[0].first_time], [0.1, 0.1])
	var story := []
	for _step in 8:
		story.append(step())
	check_eq(story, [[], ["Ann"], [], ["Ann"], [], [], ["Ann", "ended"], []])
	check_near(arriving.start_time - Pings.time, 4.3)


func test_one_that_waits_for_a_budget_or_a_ray_is_heard_after_a_load_and_a_reset() -> void:
	add(PingNetwork.new())
	add_ears("Ann", Vector3(0.5, 0, 0))
	Pings.set_budget(0, &"far")
	Pings.set_ray_budget(0)
	Pings.emit(with(Ping.new(), {peer_id = 7, category = &"far"}))
	Pings.emit(with(Ping.new(), {peer_id = 7, occluded = true}))
	step(5)
	Pings.load_state(Pings.save_state())
	check_eq(step(), [])
	Pings.reset()
	check_eq([step(), Pings.get_live()], [["Ann", "Ann"], []])
