extends "res://tests/harness/suite.gd"
## What a suite can rely on.

var _steps := []


func before_each() -> void:
	await physics_ticks(1)
	_steps.append("before")


func after_each() -> void:
	check_eq(_steps, ["before"])


func test_a_test_may_leave_a_mess() -> void:
	add_child(Node.new())
	get_tree().paused = true
	check(is_inside_tree())


func test_each_test_starts_clean() -> void:
	check_eq(get_child_count(), 0)
	check(not get_tree().paused)


func test_comparisons_look_at_values() -> void:
	check_eq(PackedInt32Array([1, 2]), [1.0, 2])
	check_eq(&"guard", "guard")
	check_near([0.1 + 0.2, INF, Vector2.ONE], [0.3, INF, Vector2.ONE])


func test_expected_problems_pass() -> void:
	expect_error("arrows", 2)
	expect_warning("bow")
	expect_error("null")
	push_error("no arrows")
	push_error("still no arrows")
	push_warning("worn bow")
	(func(): get_node_or_null("Nobody").get_name()).call()


func test_physics_ticks_are_counted() -> void:
	var start := Engine.get_physics_frames()
	await physics_ticks(3)
	check_eq(Engine.get_physics_frames() - start, 3)
