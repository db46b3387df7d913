extends "res://tests/addon/support/barracks.gd"
## A corridor of 41 cells along x, from the origin. A guard has lost the thief in its middle.

var thief: Node


func put_corridor() -> void:
	var walls := cells_in(Rect2i(-1, -1, 43, 3)).filter(
		func(cell: Vector2i) -> bool: return cell.y or cell.x in [-1, 41]
	)
	add(PingPaths2D.new(), {}, put_map(walls))
	settings.search_speed = 4 * PIXELS
	settings.search_radius = 24 * PIXELS
	settings.stages = [with(stage(&"wary", 0.25), {hold = INF})]
	thief = put_person("Thief", 900)
	add(PingVisible2D.new(), {}, thief)
	await physics_ticks(2)


func put_seeker(x: float) -> PingMind:
	var body := put_person("Guard", x)
	body.position += at(0.5, 0.5)
	var zone: PingViewZone = with(PingViewZone.new(), {angle = 90.0, range = 30 * PIXELS})
	var eyes := PingEyes2D.new()
	eyes.zones = [zone]
	add(eyes, {}, body)
	var mind := give_mind(body)
	mind.raise_awareness(thief, 1.0, at(20.5, 0.5))
	return mind


func cells_of(mind: PingMind, count := 1) -> Array:
	var points := Array(mind.search_points_2d(mind.strongest, count))
	return points.map(func(point: Vector2) -> int: return floori(point.x / PIXELS))


func test_two_guards_go_to_the_two_ends_and_keep_to_them() -> void:
	start_level(true)
	await put_corridor()
	var squad := [put_seeker(100), put_seeker(110)]
	wait(5)
	var goals := squad.map(cells_of)
	check_eq(goals[0][0] + goals[1][0], 40)
	check(absi(goals[0][0] - goals[1][0]) > 30)
	wait(1)
	check_eq(squad.map(cells_of), goals)
	check("Searching with 1 other" in squad[0].why())


func test_looks_before_the_first_call_count_also_after_a_load() -> void:
	start_level(true)
	await put_corridor()
	var mind := put_seeker(24)
	wait(6)
	mind.get_parent().position = at(100)
	var save := Pings.save_state()
	var cells := cells_of(mind, 20)
	check(cells and cells.max() < 24, str(cells))
	mind.clear()
	check_eq(Pings.load_state(JSON.parse_string(JSON.stringify(save))), [])
	check_eq(cells_of(mind, 20), cells)


func test_a_turn_since_the_last_step_counts() -> void:
	start_level(true)
	await put_corridor()
	var mind := put_seeker(10)
	mind.get_parent().rotation = PI
	wait(2)
	check(cells_of(mind, 20).max() > 20)
	mind.get_parent().rotation = 0
	check(cells_of(mind, 20).all(func(x: int) -> bool: return x < 10))


func test_with_no_map_it_says_what_to_add() -> void:
	expect_error("add a PingPaths3D under")
	expect_error("add a PingPaths2D under")
	expect_error("count must be", 2)
	expect_error("pass one of get_traces()", 2)
	await in_both(
		func() -> void:
			var mind := put_guard()
			mind.raise_awareness(put_person("Thief"), 1.0)
			check_eq(mind.search_points(mind.strongest), [])
			check_eq(mind.search_points(mind.strongest, 0), [])
			check_eq(mind.search_points_2d(null), [])
	)
