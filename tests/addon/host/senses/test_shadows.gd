extends "res://tests/addon/support/lit_level.gd"
## Lamps where people put them. test_walls.py runs this on Jolt too.


func test_walls_cast_shadows_on_the_lamps_own_layers() -> void:
	await in_both(
		func() -> void:
			var lamp := put_lamp(at(0))
			put_solid("StaticBody", at(1), at(0.2, 2, 2))
			with(put_solid("StaticBody", at(-1), at(0.2, 2, 2)), {collision_layer = 2})
			await physics_ticks(2)
			_check_lit([at(-2), at(0, 2), at(0.9)], [at(2), at(1.1)])
			lamp.get_child(0).wall_mask = 2
			_check_lit([at(2)], [at(-2)])
			lamp.get_child(0).wall_mask = 0
			_check_lit([at(2), at(-2)], [])
	)


func test_a_bulb_shines_through_its_lantern_but_not_the_wall_that_it_hangs_on() -> void:
	await in_both(
		func() -> void:
			put_solid("StaticBody", at(-0.3), at(0.2, 8, 8))
			var lantern := put_solid("StaticBody", at(0), at(0.4, 0.4, 0.4))
			await physics_ticks(2)
			for parent: Node in [level, lantern]:
				var lamp := put_lamp(at(0.05, 0.12), parent)
				_check_lit([at(2), at(0, 2), at(0, -2)], [at(-2)])
				lamp.free()
	)


func test_a_lamp_post_lights_the_ground_at_its_foot() -> void:
	start_level()
	put_solid("StaticBody", at(0, -0.5), at(20, 1, 20))
	var post := put_solid("StaticBody", at(0, 1), at(0.3, 2, 0.3))
	put_lamp(at(0, 1.9))
	await physics_ticks(2)
	_check_lit([at(0.4), at(0, 0, -1)], [at(0.4, -1.2)])
	add_box(post, at(0.6, 0.1, 0.6), at(0, 1.05))
	await physics_ticks(2)
	_check_lit([at(1), at(0, 3)], [])


func test_a_mesh_lantern_lets_its_light_out_solid_or_hollow() -> void:
	start_level()
	var outside := put_mesh(with(BoxMesh.new(), {size = Vector3.ONE * 0.3}), at(0))
	put_lamp(at(0, 0.05), outside)
	put_mesh(with(QuadMesh.new(), {size = Vector2(4, 4)}), at(0, 0, 1))
	var hollow := put_csg(Vector3.ONE * 0.4, at(50))
	put_csg(Vector3(0.3, 1, 0.3), at(50), hollow).operation = CSGShape3D.OPERATION_SUBTRACTION
	put_lamp(at(50), hollow)
	await physics_ticks(3)
	_check_lit([at(2), at(0, -2), at(0, 0, -2), at(52), at(50, 1, 1)], [at(0, 0, 2)])


func test_a_lamp_in_or_on_a_ceiling_lights_the_room_below_alone() -> void:
	await in_both(
		func() -> void:
			var ceiling := put_solid("StaticBody", at(0, 0.25), at(10, 0.5, 10))
			await physics_ticks(2)
			for depth: float in [-0.005, 0, 0.005, 0.1]:
				var lamp := put_lamp(at(0, depth), ceiling if depth else level)
				_check_lit([at(0, -2), at(2, -0.2)], [at(0, 2), at(2, 0.6)])
				lamp.free()
			put_lamp(at(0, 0.25))
			_check_lit([at(0, -2), at(0, 2)], [])
	)


func test_a_lamp_in_a_wall_of_cells_or_csg_lights_its_own_side() -> void:
	await in_both(
		func() -> void:
			put_map(cells_in(Rect2i(0, -5, 1, 10)))
			put_lamp(at(0.2, 0.3))
			if not flat:
				put_csg(Vector3(1, 10, 10), at(50.5))
				put_lamp(at(50.8))
			await physics_ticks(3)
			if flat:
				_check_lit([at(-2), at(-0.2, 2)], [at(2)])
			else:
				_check_lit([at(-2), at(53)], [at(48)])
	)


func test_a_buried_lamp_is_dark() -> void:
	await in_both(
		func() -> void:
			put_solid("StaticBody", at(0), at(8, 8, 8))
			put_lamp(at(0))
			await physics_ticks(2)
			_check_lit([], [at(5)])
	)


func test_neither_a_torchs_bearer_nor_the_thief_himself_casts_a_shadow() -> void:
	await in_both(
		func() -> void:
			var guard := put_solid("CharacterBody", at(0), at(0.6, 1.8, 0.6))
			put_lamp(at(-0.5), guard)
			var barrel := put_solid("StaticBody", at(2), at(0.6, 1.8, 0.6))
			barrel.add_to_group(&"ping_actor")
			await physics_ticks(2)
			check_near([light(at(2), barrel), light(at(2)), light(at(1))], [LIT, 0, LIT], 0.001)
			guard.position = at(4)
			check_near([light(at(1)), light(at(5))], [0, LIT], 0.001)
	)


func test_a_character_who_becomes_a_wall_casts_a_shadow_again() -> void:
	await in_both(
		func() -> void:
			put_lamp(at(0))
			var guard := put_solid("CharacterBody", at(1), at(0.5, 1, 1))
			var shield := put_solid("StaticBody", at(-1), at(0.1, 1, 1), guard)
			await physics_ticks(2)
			_check_lit([at(2), at(-2), at(2), at(-2)], [])
			shield.reparent(level)
			await physics_ticks(2)
			_check_lit([at(2)], [at(-2)])
			muffle(guard, 0)
			_check_lit([], [at(2)])
	)


func test_a_lantern_that_is_put_over_a_burning_lamp_is_found() -> void:
	start_level()
	put_lamp(at(0))
	_check_lit([at(2)], [])
	put_solid("StaticBody", at(0), at(0.3, 0.3, 0.3))
	await physics_ticks(2)
	_check_lit([at(2)], [])


func test_lamps_with_different_layers_each_get_their_own_walls() -> void:
	start_level()
	for layer: int in [1, 2, 1, 2, 4]:
		with(put_lamp(at(0)).get_child(0), {wall_mask = layer, gain = layer / 8.0})
	with(put_solid("StaticBody", at(1), at(0.2, 2, 2)), {collision_layer = 2})
	await physics_ticks(2)
	check_near(light(at(2)), LIT * 6 / 8, 0.001)


func test_a_light_gem_doesnt_blink_while_a_chunk_is_being_built() -> void:
	start_level()
	put_lamp(at(0))
	put_csg(Vector3.ONE, at(50))
	_check_lit([at(2)], [])


func _check_lit(lit: Array, dark: Array) -> void:
	for point: Variant in lit + dark:
		check_near(light(point), LIT if point in lit else 0.0, 0.002, "at %s" % point)
