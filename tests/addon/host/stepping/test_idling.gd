extends "../../support/stage.gd"
## Steps in which nothing is due, which make no exchange with the engine.

const WatchedTransport := preload("../../support/watched_transport.gd")

var _transport: WatchedTransport


func before_each() -> void:
	super()
	add_ears("guard")
	blast()
	step()
	_transport = WatchedTransport.new()


func after_each() -> void:
	_transport.remove()


func test_they_move_the_clock_and_are_signalled() -> void:
	var before := Pings.time
	var stepped := func() -> void: heard.append("stepped")
	Pings._host.tables.stepped.connect(stepped)
	check_eq(step(0.25) + step(0.25), ["stepped", "stepped"])
	Pings._host.tables.stepped.disconnect(stepped)
	check_eq(_transport.count, 0)
	check_near(Pings.time, before + 0.5)
	check_eq(Pings.get_stats().deliveries, 0)
	check_eq(blast(), ["guard"])
	check_near(Pings.time, before + 0.6)


func test_the_engine_is_asked_once_a_second_all_the_same() -> void:
	for _step in 8:
		step(0.25)
	check_eq(_transport.count, 2)


func test_a_timer_ends_them_on_its_own_step() -> void:
	Pings.emit(with(Blast.new(), {delay = 0.3, duration = 0.5, interval = 0.3}))
	var story := range(8).map(func(_step: int) -> int: return step().size())
	check_eq(story, [0, 0, 0, 1, 0, 0, 1, 0])
	check(_transport.count <= 6, "three steps had work, and each asks twice at most")


func test_a_ping_that_waits_for_a_step_has_the_time_of_the_last() -> void:
	step(0.5)
	var ping := Pings.emit(endless())
	check_near(ping.start_time, Pings.time)
	step()
	check_near(ping.start_time, Pings.time)


func test_the_ping_of_a_freed_source_ends_in_the_next() -> void:
	for source: Object in [add_spot(), Object.new()]:
		var ping := Pings.emit(with(endless(), {interval = 60.0}), source)
		check_eq(step() + step() + step(), ["guard"])
		source.free()
		step()
		check(ping not in Pings.get_live())


func test_half_a_tick_is_rounded_as_the_engine_does() -> void:
	for dt: float in [1.0 / 1024, 3.0 / 1024]:
		var start: int = Pings._host.clock.ticks
		step(dt)
		var idle_ticks: int = Pings._host.clock.ticks - start
		Pings.emit(Blast.new())
		step(dt)
		check_eq(Pings._host.clock.ticks - start, 2 * idle_ticks)


func test_a_reset_after_them_starts_from_zero() -> void:
	step(0.5)
	Pings.reset()
	check_eq(blast(), ["guard"])
	check_near(Pings.time, 0.1)


func test_there_are_none_in_a_recording() -> void:
	Pings.start_recording("user://idling-%d.pings" % OS.get_process_id())
	var before := _transport.count
	step()
	step()
	check_eq(_transport.count - before, 2)
	Pings.stop_recording()


func test_a_ping_follows_its_source_through_them() -> void:
	var runner := _add_runner()
	var ping := Pings.emit(with(endless(), {interval = 10.0, follows_source = true}), runner)
	step()
	_transport.count = 0
	for x: float in [1.0, 2.0]:
		runner.position.x = x
		step()
		check_eq(ping.position, runner.position)
	check_eq(_transport.count, 0)


func test_the_engine_learns_where_they_left_a_ping_whose_source_is_gone() -> void:
	var runner := _add_runner()
	runner.position.x = 500.0
	Pings.emit(with(Blast.new(), {delay = 0.4, follows_source = true}), runner)
	step()
	runner.position.x = 0.0
	step()
	runner.free()
	check_eq(step(0.5), ["guard"])


func test_a_ping_stays_where_its_source_last_had_a_place() -> void:
	var runner := _add_runner()
	runner.position.x = 500.0
	var ping := Pings.emit(with(Blast.new(), {delay = 0.5, follows_source = true}), runner)
	step(0.01)
	step(0.01)
	_transport.count = 0
	for x: float in [0.0, NAN]:
		runner.position.x = x
		step()
	check_eq([ping.position, _transport.count], [Vector3.ZERO, 0])
	runner.free()
	check_eq(step(0.5), ["guard"])


func test_a_following_ping_that_the_game_moves_is_put_back() -> void:
	var post := add_ears("post")
	post.is_static = true
	var ping := Pings.emit(with(endless(), {interval = 10.0, follows_source = true}), post)
	step()
	ping.position = Vector3.ONE
	Pings.get_stats()
	step()
	check_eq(ping.position, post.position)


func test_a_sliding_door_waits_for_a_step_with_work() -> void:
	var room := PingRoom3D.new()
	var door := PingPortal3D.new()
	door.room_a = room
	add_child(room)
	add_child(door)
	var shout: Ping = with(Blast.new(), {radius = 20.0, through_portals = true})
	for openness: float in [0.0, 1.0]:
		_transport.count = 0
		door.openness = openness
		step()
		check_eq(_transport.count, 0)
		Pings.emit_at(shout, Vector3(5, 0, 0))
		check_eq(step(), ["guard"] if openness else [])


func test_a_memory_needs_an_exchange_only_to_forget() -> void:
	var memory := PingMemory.new()
	memory.span = 0.3
	add_ears("clerk").add_child(memory)
	blast()
	_transport.count = 0
	for _step in 6:
		step()
	check_eq([_transport.count, memory.get_traces()], [1, []])


func _add_runner() -> Node3D:
	var runner := Node3D.new()
	add_child(runner)
	return runner
