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


func test_on_a_navigation_mesh_his_view_and_a_door_rule_places_out() -> void:
	var mesh := NavigationMesh.new()
	mesh.vertices = [Vector3.ZERO, Vector3(40, 0, 0), Vector3(40, 0, 2), Vector3(0, 0, 2)]
	mesh.add_polygon([0, 1, 2, 3])
	add(PingPaths3D.new(), {}, with(put("NavigationRegion"), {navigation_mesh = mesh}))
	put_solid("StaticBody", at(20, -0.5, 1), at(40, 1, 2))
	var door := muffle(put_solid("StaticBody", at(27, 1, 1), at(0.2, 2, 3)), 0.3)
	var body := put_person("Guard")
	body.position = at(3, 0, 1)
	body.look_at(at(40, 0, 1))
	add(PingEyes3D.new(), {position = Vector3(0, 1.6, 0)}, body)
	settings.stages = [with(stage(&"wary", 0.25), {hold = INF})]
	var mind := give_mind(body)
	await physics_ticks(3)
	mind.raise_awareness(put_person("Thief", 900), 1.0, at(24, 0, 1))
	wait(4)
	var points := Array(mind.search_points(mind.strongest, 20))
	check(points and points.all(func(p: Vector3): return p.x > 22 and p.x < 27), str(points))
	door.free()
	await physics_ticks(3)
	wait(6)
	points = Array(mind.search_points(mind.strongest, 20))
	check(points.any(func(p: Vector3): return p.x > 27), str(points))
