extends "res://tests/addon/support/level.gd"
## Walls in real level geometry. test_walls.py runs this on Jolt too.


func test_a_noise_on_a_floor_is_heard_above_it_and_not_below() -> void:
	var floors := {
		box = func(): put_solid("StaticBody", at(0, -0.5), at(40, 1, 40)),
		thin = func(): put_solid("StaticBody", at(0, -0.002), at(40, 0.004, 40)),
		sheet = func(): put_mesh(with(PlaneMesh.new(), {size = Vector2(40, 40)}), at(0)),
		csg = func(): put_csg(at(40, 1, 40), at(0, -0.5)),
		boundary = _put_endless_floor,
		terrain = _put_terrain,
		cells = func(): put_map(cells_in(Rect2i(-20, -1, 40, 1))),
		mesh_cells =
		func(): put_map(cells_in(Rect2i(-20, -1, 40, 1)), BoxMesh.new().create_trimesh_shape()),
	}
	for kind: String in floors:
		start_level()
		floors[kind].call()
		put_solid("StaticBody", at(12, 1.5), at(0.2, 3, 9))
		await physics_ticks(2)
		for x: float in [-7.31, 0.0, 3.0]:
			check_between(at(x), at(6, 1.6, 0.2), 1, kind)
			check_between(at(x), at(9.5, 0, 0.2), 1, kind)
			check_between(at(x), at(2, -3), 0, kind)
			check_between(at(x), at(15), 0, kind + ", under the wall")
		check_between(at(-3, -0.001), at(6, 0.3), 1, kind + ", sunk")
		check_between(at(11.9), at(3), 1, kind + ", in the corner")
		check_between(at(1, 2), at(0, -2), 0, kind)


func test_a_noise_on_tiles_belongs_to_the_open_side() -> void:
	start_level(true)
	put_map(cells_in(Rect2i(-20, 0, 40, 2)) + cells_in(Rect2i(12, -3, 1, 3)))
	await physics_ticks(2)
	for x: float in [-17.31, 0.0, 3.0, 12.0]:
		check_between(at(x), at(6, -1.6), 1)
		check_between(at(x), at(9.5), 1)
		check_between(at(x), at(2, 5), 0)
		check_between(at(x), at(15), 0, "under the wall")


func test_a_bullets_impact_is_heard_on_the_side_that_was_hit() -> void:
	for origin: float in [0.0, 3000.0]:
		await in_both(_shoot_at_a_wall.bind(origin))


func test_a_line_with_two_open_sides_blocks_and_a_noise_on_it_is_heard_on_both() -> void:
	start_level(true)
	var line: SegmentShape2D = with(SegmentShape2D.new(), {a = at(3, -9), b = at(3.5, 9)})
	add(CollisionShape2D.new(), {shape = line}, put("StaticBody"))
	await physics_ticks(2)
	check_between(at(0), at(6), 0)
	check_between(at(3.25), at(6), 1)
	check_between(at(3.25), at(0), 1)


func test_the_inside_of_a_wall_is_behind_it() -> void:
	await in_both(
		func() -> void:
			put_solid("StaticBody", at(0), at(2, 2, 2))
			muffle(put_solid("StaticBody", at(0, 9), at(2, 2, 2)), 0.5)
			await physics_ticks(2)
			for y: float in [0, 9]:
				check_between(at(0.5, y), at(5, y), y / 18)
				check_between(at(0.5, y), at(-0.5, y), y / 18)
	)
	start_level()
	put_csg(at(2, 2, 2), at(0))
	await physics_ticks(2)
	check_between(at(0.5, 0.1), at(5), 0, "CSG")


func test_each_curtain_counts_once_however_thick_and_wherever_it_lies() -> void:
	# The thick one lies across the border of two quadrants, and of two octants.
	var cells := cells_in(Rect2i(3, -2, 1, 4)) + cells_in(Rect2i(5, -2, 1, 4))
	cells += cells_in(Rect2i(14, -2, 4, 4))
	var case := func(shape: Shape3D) -> void:
		muffle(put_map(cells, shape), 0.5)
		await physics_ticks(2)
		for y: float in [0.3, 0.0, 1.0]:  # Also along the seams.
			check_between(at(0, y), at(4.5, y), 0.5)
			check_between(at(0, y), at(9, y), 0.25)
			check_between(at(0, y), at(25, y), 0.125)
			check_between(at(0, y), at(16.5, y), 0.125)
		if not flat:
			check_between(at(0, 0, -0.5), at(25, 0, -0.5), 0.125, "along edges")
		check_between(at(0, -1.7), at(25, 1.9), 0.125)
	await in_both(case.bind(BoxShape3D.new()))
	start_level()
	await case.call(BoxMesh.new().create_trimesh_shape())


func test_curtains_count_alike_as_shapes_bodies_sheets_and_csg() -> void:
	await in_both(_hang_curtains)
	start_level()
	var tree: CSGCombiner3D = muffle(with(put("CSGCombiner"), {use_collision = true}), 0.5)
	var sheets := muffle(put("Node"), 0.5)
	var sheet: QuadMesh = with(QuadMesh.new(), {orientation = PlaneMesh.FACE_X})
	for x in [1, 2, 3]:
		put_csg(at(0.1, 1, 1), at(x), tree)
		put_mesh(sheet, at(x, 5), sheets).rotation.y = PI * x
	var two_sided := muffle(put_mesh(sheet, at(2, 9)), 0.5)
	two_sided.get_child(0).get_child(0).shape.backface_collision = true
	await physics_ticks(2)
	check_between(at(0, 0.1), at(4, 0.2), 0.125, "CSG")
	check_between(at(0, 5.1), at(4, 5.2), 0.125, "sheets")
	check_between(at(0, 9.1), at(4, 9.2), 0.5, "two-sided")


func test_random_rays_through_a_random_map_agree_with_walking_its_cells() -> void:
	await in_both(_walk_a_random_map)


func test_smoke_muffles_but_other_areas_dont() -> void:
	await in_both(
		func() -> void:
			var door := muffle(put_solid("StaticBody", at(0, 9)), 0.5)
			put_solid("Area", at(2, 9), at(1, 1, 1), door)
			var smoke := muffle(put_solid("Area", at(0), at(4, 4, 4)), 0.25)
			put_solid("StaticBody", at(0, -1), at(20, 1, 20))
			await physics_ticks(2)
			check_between(at(-5, 9), at(5, 9), 0.5)
			check_between(at(-5), at(5), 0.25)
			check_between(at(1), at(5), 0.25)
			check_between(at(1, -0.5), at(-1, -0.5), 0.25, "on its floor")
			check_eq(share(at(5), put_ears(at(1), level)), 0.25)
			smoke.get_child(1).free()
			check_between(at(-5), at(5), 1)
	)


func test_a_portals_loss_stands_for_the_door_that_it_is_in() -> void:
	await in_both(_shout_through_a_door.bind(false))
	start_level()
	await _shout_through_a_door(true)


func test_a_wall_that_can_do_nothing_says_so() -> void:
	start_level()
	var root := put_csg(at(1, 1, 1), at(0))
	expect_warning("A CSG tree is one collider")
	expect_warning("can't apply to one shape of a body")
	var parents := {
		"CSG tree is one": put_csg(at(1, 1, 1), at(2), root),
		"one shape": put_solid("StaticBody", at(4)).get_child(0),
		"Use Collision": put("CSGBox"),
		"no layer": with(put("Area"), {collision_layer = 0}),
		"no collider": put("Node"),
	}
	for words: String in parents:
		var wall := muffle(parents[words], 0.5).get_child(-1)
		check(words in "".join(wall._get_configuration_warnings()), words)
	for parent: Node in [root, level, put("Area"), put_map([])]:
		check_eq(muffle(parent, 0.5).get_child(-1)._get_configuration_warnings(), [])


func test_a_ping_waits_for_colliders_that_are_still_being_built() -> void:
	var walls := [
		[true, func(): put_map([Vector2i(3, 0)])],
		[false, func(): put_map([Vector2i(3, 0)])],
		[false, func(): put_csg(at(1, 1, 1), at(3, 0.5))],
		[true, func(): put_solid("AnimatableBody", at(3, 0.5))],
		[true, func(): put_solid("StaticBody", at(3, 0.5))],
		[false, func(): put_solid("StaticBody", at(3, 0.5))],
	]
	Pings.auto_step = true
	for moment: Signal in [get_tree().physics_frame, get_tree().process_frame]:
		for wall: Array in walls:
			await moment
			start_level(wall[0])
			wall[1].call()
			put_ears(at(6, 0.5))
			var in_the_open := put_ears(at(-6, 0.5))
			shout_at(at(0, 0.5))
			await physics_ticks(3)
			check_eq(take_heard(), [[in_the_open, 1.0]], str(walls.find(wall)))


func test_changing_one_cell_opens_no_other() -> void:
	await in_both(
		func() -> void:
			var map := put_map([Vector2i(3, 0), Vector2i(3, 5)])
			put_ears(at(6, 0.5))
			var in_the_open := put_ears(at(6, 11))
			await physics_ticks(2)
			await get_tree().process_frame
			if flat:
				map.erase_cell(Vector2i(3, 5))
			else:
				map.set_cell_item(Vector3i(3, 5, 0), GridMap.INVALID_CELL_ITEM)
			await get_tree().physics_frame
			shout_at(at(0, 0.5))
			check_eq(step(), [[in_the_open, 1.0]])
	)


func test_a_level_that_keeps_growing_holds_no_ping_for_long() -> void:
	start_level()
	var ears := put_ears(at(-6))
	var ping := shout_at(at(0))
	var waits := 0
	while waits < 20:
		put_map([Vector2i(waits, 9)])
		if share_of(ears):
			break
		check("colliders that had only just been added" in Pings.explain(ping, ears).text)
		waits += 1
		await physics_ticks(1)
	check_eq(waits, 4)


func test_explain_names_the_collider_and_the_point_hit() -> void:
	await in_both(
		func() -> void:
			muffle(put_solid("StaticBody", at(2, 0.5)), 0.5).name = "Curtain"
			put_map([Vector2i(5, 0)]).name = "Walls"
			var near := put_ears(at(4, 0.5))
			var far := put_ears(at(8, 0.5))
			await physics_ticks(2)
			var ping := shout_at(at(0, 0.5))
			step()
			var curtain := "(24.00, 8.00)" if flat else "(1.50, 0.50, 0.00)"
			var text := Pings.explain(ping, near).text
			check(text.ends_with("Level/Curtain at %s, which lets 0.50 pass." % curtain), text)
			text = Pings.explain(ping, far).text
			var wall := "(80.00, 8.00)" if flat else "(5.00, 0.50, 0.00)"
			check(text.ends_with("It was Level/Walls at %s." % wall), text)
	)


func _put_endless_floor() -> void:
	add(CollisionShape3D.new(), {shape = WorldBoundaryShape3D.new()}, put("StaticBody"))


func _put_terrain() -> void:
	var heights: HeightMapShape3D = with(HeightMapShape3D.new(), {map_width = 41, map_depth = 41})
	add(CollisionShape3D.new(), {shape = heights}, put("StaticBody"))


func _shoot_at_a_wall(origin: float) -> void:
	var wall := put_solid("StaticBody", at(origin + 3), at(0.5, 20, 20))
	wall.rotation = 0.3 if flat else Vector3(0, 0.3, 0)
	var near := put_ears(at(origin - 3, 1))
	put_ears(at(origin + 8, 1))
	await physics_ticks(2)
	var world: Resource = wall.get_world_2d() if flat else wall.get_world_3d()
	for index in 25:
		var shot: RefCounted = (
			PhysicsRayQueryParameters2D.new() if flat else PhysicsRayQueryParameters3D.new()
		)
		shot.from = at(origin - 5, 1)
		shot.to = at(origin + 10, index * 0.131, index * 0.153 - 2)
		shout_at(
			world.direct_space_state.intersect_ray(shot).position, [null, wall, level][index % 3]
		)
		check_eq(step(), [[near, 1.0]])


func _shout_through_a_door(is_mesh: bool) -> void:
	var up := -1 if flat else 1
	var room: Node = PingRoom2D.new() if flat else PingRoom3D.new()
	add(room, {size = at(8, 8, 8)}, level)
	var portal: Node = PingPortal2D.new() if flat else PingPortal3D.new()
	add(portal, {room_a = room, openness = 0, shut_loss = 0.75}, level)
	put_solid("StaticBody", at(0, -0.5 * up), at(40, 1, 40))
	var door := (
		put_mesh(BoxMesh.new(), at(4, 0.5 * up))
		if is_mesh
		else put_solid("StaticBody", at(4, 0.5 * up))
	)
	put_solid("StaticBody", at(-2), at(1, 6, 6))
	var near := put_ears(at(0, 0.6 * up, 0.1))
	put_ears(at(-3, 0.6 * up))
	await physics_ticks(2)
	for place: Variant in [at(4, 0.4 * up), at(4.5, 0.4 * up), at(4)]:
		portal.position = place
		Pings.emit(with(shout(), {through_portals = true}), put("Node", at(6, 0.5 * up)))
		check_eq(step(), [[near, 0.25]], "with the portal at %s" % place)
		muffle(door, 0.5)


func _hang_curtains() -> void:
	var one_body := muffle(put("StaticBody"), 0.5)
	var several := muffle(put("Node"), 0.5)
	for x in [1, 2, 3]:
		add_box(one_body, at(0.1, 1, 1), at(x))
		put_solid("StaticBody", at(x, 5), at(0.1, 1, 1), several)
		put_solid("StaticBody", at(x, 9), at(1, 1, 1), several)
		muffle(put_solid("StaticBody", at(x, 12)), 0.5)
	await physics_ticks(2)
	check_between(at(0), at(4), 0.125, "one body")
	check_between(at(0, 5), at(4, 5), 0.125, "three bodies")
	check_between(at(0, 9), at(4, 9), 0.5, "pieces of one wall")
	check_between(at(0, 12), at(4, 12), 0.125, "three walls that touch")


func _walk_a_random_map() -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 7
	var cells := cells_in(Rect2i(-20, -20, 40, 40)).filter(func(_cell): return dice.randf() < 0.3)
	muffle(put_map(cells), 0.9)
	await physics_ticks(2)
	var counts := {}
	for _ray in 40:
		var a := Vector2(dice.randf_range(-20, 20), dice.randf_range(-20, 20))
		var b := Vector2(dice.randf_range(-20, 20), dice.randf_range(-20, 20))
		var count := _runs_between(a, b, cells)
		if count >= 0:
			counts[count] = true
			check_between(at(a.x, a.y), at(b.x, b.y), pow(0.9, count))
	check(counts.size() > 6, str(counts))


# The runs of solid cells on a line; -1 if it passes so near a corner or a face that it is moot.
func _runs_between(a: Vector2, b: Vector2, cells: Array) -> int:
	var borders := [0.0, 1.0]
	for axis in 2:
		for line in range(ceili(minf(a[axis], b[axis])), ceili(maxf(a[axis], b[axis]))):
			borders.append((line - a[axis]) / (b[axis] - a[axis]))
	borders.sort()
	var runs := 0
	var was_solid := false
	for index in range(1, borders.size()):
		if (borders[index] - borders[index - 1]) * a.distance_to(b) < 0.03:
			return -1
		var is_solid := (
			Vector2i(a.lerp(b, (borders[index] + borders[index - 1]) / 2).floor()) in cells
		)
		runs += int(is_solid and not was_solid)
		was_solid = is_solid
	return runs
