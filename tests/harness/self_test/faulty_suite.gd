extends "res://tests/harness/suite.gd"
## Tests that must fail. test_faults.py runs them and reads the reasons.


func test_false_check() -> void:
	check(false, "the guard slept")


func test_unequal() -> void:
	check_eq([1, "2"], [1, 2])


func test_not_near() -> void:
	check_near(Vector3.ZERO, Vector3(0, 0, 0.1))


func test_nan_is_near_nothing() -> void:
	check_near(NAN, 1.0)


func test_no_check() -> void:
	pass


func test_error() -> void:
	check(true)
	push_error("out of arrows")


func test_warning() -> void:
	expect_error("low on arrows")
	push_warning("low on arrows")


func test_error_on_a_thread() -> void:
	check(true)
	var task := WorkerThreadPool.add_task(func(): push_error("far away"))
	WorkerThreadPool.wait_for_task_completion(task)


func test_missing_error() -> void:
	expect_error("out of arrows")


func test_error_too_often() -> void:
	expect_error("again")
	push_error("again")
	push_error("again")


func test_abort() -> void:
	expect_error("null")
	get_node_or_null("Nobody").get_name()


func test_abort_after_await() -> void:
	expect_error("null")
	await physics_ticks(1)
	get_node_or_null("Nobody").get_name()


func test_leaked_node() -> void:
	check(Node.new() != null)


func test_leaked_object() -> void:
	check(Object.new() != null)


func test_hang() -> void:
	check(true)
	await renamed


func test_quit() -> void:
	check(true)
	get_tree().quit()
	await renamed


func test_sound() -> void:
	check(true)
