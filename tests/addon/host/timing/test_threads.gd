extends "../../support/stage.gd"
## Emits from other threads, and threaded responders.


class Archivist:
	extends PingResponder

	var started := Semaphore.new()
	var finished: Array

	func _ready() -> void:
		on(Blast, _write)

	func _write(_ping: Ping, _locality: PingLocality) -> void:
		started.post()
		OS.delay_msec(30)
		finished.append(threaded)


func test_four_threads_emit_while_the_game_steps() -> void:
	add(PingListener3D.new()).on(Ping, func(ping, _at): heard.append(ping.not_exported))
	var work := func(first):
		for number in range(first, first + 500):
			Pings.emit_at(with(Footstep.new(), {not_exported = number}), Vector3.ZERO)
	var threads := []
	for index in 4:
		threads.append(Thread.new())
		threads[-1].start(work.bind(500 * index))
	while threads.any(func(thread): return thread.is_alive()):
		Pings.step(0.01)
	threads.map(func(thread): thread.wait_to_finish())
	var numbers := step()
	numbers.sort()
	check(numbers == range(2000), "each arrives once")


func test_a_thread_gets_its_sources_position_at_the_step() -> void:
	add_ears("guard", FAR)
	var walker := add_spot()
	var ping: Ping = on_a_thread(Pings.emit.bind(Blast.new(), walker))
	check_eq([ping.is_live, Pings.get_live()], [true, [ping]])
	walker.position = FAR
	check_eq(step(), ["guard"])


func test_a_thread_can_broadcast_a_preset_and_emit_in_2d() -> void:
	add_ears("3d", FAR)
	add(PingListener2D.new()).on(Footstep, note("2d"))
	var preset := reloaded(Blast.new(), "tres")
	check(on_a_thread(Pings.broadcast.bind(preset)) != preset)
	on_a_thread(Pings.emit_at_2d.bind(Footstep.new(), Vector2.ONE))
	check_eq(step(), ["3d", "2d"])


func test_a_threads_ping_can_be_cancelled_before_the_step() -> void:
	add_hud("hud")
	var ping: Ping = on_a_thread(Pings.broadcast.bind(Blast.new()))
	ping.ended.connect(func(): heard.append("ended"))
	ping.cancel()
	check_eq(step(), ["ended"])


func test_a_threads_source_may_be_freed_before_the_step() -> void:
	add_ears("guard")
	var grenade := add_spot()
	var placed: Ping = on_a_thread(Pings.emit_at.bind(endless(), Vector3.ZERO, grenade))
	var unplaced: Ping = on_a_thread(Pings.emit.bind(Blast.new(), grenade))
	grenade.free()
	expect_error("freed before its position was read")
	check_eq([step(), step()], [["guard"], []])
	check_eq([placed.is_live, unplaced.is_live], [false, false])


func test_other_calls_are_refused_off_the_main_thread() -> void:
	var hud := add_hud("hud")
	var ping := Pings.broadcast(Blast.new())
	var calls := [
		Pings.step.bind(0.1),
		Pings.send.bind(Blast.new()),
		Pings.send.bind(Blast.new(), hud),
		Pings.set_budget.bind(0),
		Pings.get_stats,
		Pings.clear,
		ping.cancel,
		hud.on.bind(Blast, note("late")),
		hud.forward_below,
	]
	expect_error("works only on the main thread", calls.size())
	calls.map(on_a_thread)
	check_eq(step(), ["hud"])


func test_the_step_does_not_wait_for_a_threaded_handler() -> void:
	var may_finish := Semaphore.new()
	var seen := []
	var work := func(_ping, locality):
		may_finish.wait()
		seen.append([Thread.is_main_thread(), locality.distance])
		Pings.broadcast(Footstep.new())
	add(PingListener3D.new(), {position = Vector3(1, 0, 0)}).on(Blast, work, {threaded = true})
	add(PingListener3D.new(), {position = Vector3(2, 0, 0)}).on(Blast, note("next"))
	add(PingGlobalListener.new()).on(Footstep, note("done"))
	var ping := Pings.emit(endless())
	check_eq([step(), step()], [["next"], ["next"]])
	check_eq(ping.acknowledgements[0].response, Ping.Response.ACKNOWLEDGE)
	ping.cancel()
	may_finish.post()
	check_eq(_step_until_heard(), ["done"])
	check_eq(seen, [[false, 1.0]])


func test_a_threaded_handlers_error_is_reported() -> void:
	var ears = add(PingListener3D.new())
	ears.on(Blast, func(ping, _locality): ping.no_such_method(), {threaded = true})
	ears.on(Blast, note("next"))
	expect_error("no_such_method")
	check_eq(blast(), ["next"])
	_wait_for_workers()


func test_a_threaded_handler_of_the_wrong_type_is_reported() -> void:
	var mistyped := func(_ping: Footstep, _locality): pass
	add(PingListener3D.new()).on(Blast, mistyped, {threaded = true})
	expect_error("Cannot convert argument 1")
	blast()
	_wait_for_workers()


func test_freeing_a_threaded_responder_waits_for_its_work() -> void:
	var finished := []
	var ears = add(PingListener3D.new())
	var archivist = add(Archivist.new(), {threaded = true, finished = finished}, ears)
	blast()
	archivist.started.wait()
	ears.free()
	check_eq(finished, [true])


func test_a_threaded_responder_can_be_freed_in_the_pulse_that_starts_it() -> void:
	var finished := []
	var ears = add(PingListener3D.new())
	var archivist = add(Archivist.new(), {threaded = true, finished = finished}, ears)
	ears.on(Blast, func(_ping, _at): archivist.queue_free())
	blast()
	await physics_ticks(1)
	check_eq(finished, [true])


func test_the_signal_of_a_threaded_responder_fires_on_the_main_thread() -> void:
	var part = add(PingResponder.new(), {threaded = true}, add(PingListener3D.new()))
	part.ping_types = [Blast] as Array[Script]
	part.pinged.connect(func(_p, _at): heard.append(Thread.is_main_thread()))
	Pings.emit(Blast.new())
	Pings.step(0.1)
	_wait_for_workers()
	check_eq(heard, [true])


func _step_until_heard() -> Array:
	while heard.is_empty():
		OS.delay_msec(1)
		Pings.step(0.0)
	return take_heard()


func _wait_for_workers() -> void:
	Pings._host.stepper.workers.wait()
