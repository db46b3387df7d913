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
