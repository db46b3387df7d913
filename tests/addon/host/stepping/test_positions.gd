extends "../../support/stage.gd"
## The positions that a step asks for, when earlier steps have needed others.

var _guard: PingListener3D


func before_each() -> void:
	super()
	_guard = add_ears("guard")
	add_ears("scout", FAR)
	_settle()


func test_a_step_sees_the_latest_move() -> void:
	_guard.position = FAR
	check_eq(blast(), [])
	_guard.position = Vector3.ZERO
	check_eq(blast(), ["guard"])


func test_steps_that_need_facings_and_steps_that_dont_take_turns() -> void:
	var eyes: PingListener3D = add(PingListener3D.new(), {position = Vector3.BACK})
	with(eyes, {cone_angle = 90.0}).on(Footstep, note("eyes"))
	for turn in 4:
		check_eq(blast(), ["guard"])
		eyes.rotate_y(PI)
		Pings.emit(Footstep.new())
		check_eq(step(), ["guard", "eyes"] if turn % 2 else ["guard"])


func test_a_listener_that_has_left_the_tree_is_not_read() -> void:
	remove_child(_guard)
	check_eq(blast(), [])
	_guard.free()


func test_steps_that_need_other_positions_in_turn_get_their_own() -> void:
	var scout: PingListener3D = add(PingListener3D.new())
	scout.on(Footstep, note("tracker"))
	for turn in 8:
		scout.position = FAR if turn % 4 == 3 else Vector3.RIGHT
		check_eq(blast() + blast() + blast(), ["guard", "guard", "guard"])
		Pings.emit(Footstep.new())
		check_eq(step(), ["guard"] if turn % 4 == 3 else ["guard", "tracker"])


func test_a_step_with_nothing_due_still_moves_the_clock() -> void:
	var before := Pings.time
	check_eq(step(0.5), [])
	check_near(Pings.time, before + 0.5)
	check_eq(blast(), ["guard"])


func test_a_step_that_needs_other_positions_asks_for_them() -> void:
	var late: PingListener3D = add(PingListener3D.new(), {position = FAR})
	late.on(Footstep, note("late"))
	_settle()
	late.position = Vector3.RIGHT
	Pings.emit(Footstep.new())
	check_eq(step(), ["guard", "late"])


func test_a_cone_that_is_new_gets_its_facing() -> void:
	with(_guard, {position = Vector3.BACK, cone_angle = 90.0})
	for _turn in 10:
		check_eq(blast(), ["guard"])
		_guard.rotate_y(PI)
		check_eq(blast(), [])
		_guard.rotate_y(PI)


func test_listeners_may_leave_and_their_slots_be_taken() -> void:
	remove_child(_guard)
	check_eq(blast(), [])
	add_child(_guard)
	_settle()
	_guard.free()
	add_ears("relief")
	check_eq(blast(), ["relief"])


func test_a_refused_step_is_named_and_the_next_one_runs() -> void:
	expect_error("the engine refused Step")
	Pings.emit(Blast.new())
	Pings._host.stepper.step(1e300)
	check_eq(step(), ["guard"])


func _settle() -> void:
	for _step in 12:
		blast()
