extends "res://tests/addon/support/level.gd"
## Rays keep what they learn of a scene, yet see every change. test_walls.py runs this on Jolt too.


func test_a_wall_that_is_muffled_or_moved_under_another_counts_at_once() -> void:
	await in_both(
		func() -> void:
			var wall := put_solid("StaticBody", at(3))
			var curtains := muffle(put("Node"), 0.25)
			var ears := put_ears(at(6))
			await physics_ticks(2)
			var shares := [share(at(0), ears)]
			var muffling := muffle(wall, 0.5).get_child(-1)
			shares.append(share(at(0), ears))
			muffling.transmission = 0.75
			shares.append(share(at(0), ears))
			muffling.free()
			shares.append(share(at(0), ears))
			wall.reparent(curtains)
			await physics_ticks(2)
			check_eq(shares + [share(at(0), ears)], [0.0, 0.5, 0.75, 0.0, 0.25])
	)


func test_a_wall_that_gets_other_shapes_is_counted_anew() -> void:
	await in_both(
		func() -> void:
			var wall := muffle(put_solid("StaticBody", at(2)), 0.5)
			var ears := put_ears(at(6, 0.1))
			await physics_ticks(2)
			check_eq(share(at(0, 0.2), ears), 0.5)
			add_box(wall, at(1, 1, 1), at(2))
			await physics_ticks(2)
			check_eq(share(at(0, 0.2), ears), 0.25)
	)


func test_a_crate_is_a_character_only_while_it_has_ears() -> void:
	await in_both(
		func() -> void:
			var crate: Node = with(put_solid("RigidBody", at(3)), {gravity_scale = 0.0})
			var ears := put_ears(at(6))
			await physics_ticks(2)
			var shares := [share(at(0), ears)]
			var its_ears := put_ears(at(3), crate)
			shares.append(share(at(0), ears))
			its_ears.free()
			check_eq(shares + [share(at(0), ears)], [0.0, 1.0, 0.0])
	)


func test_a_shield_is_only_its_bearers_own_whoever_bore_it_before() -> void:
	await in_both(
		func() -> void:
			var bearer: Node = put("CharacterBody", at(6))
			muffle(put_solid("StaticBody", at(4), at(1, 1, 1), bearer), 0.5)
			var ears := put_ears(at(6), bearer)
			var voice: Node = put("Marker", at(6), bearer)
			var far := put_ears(at(0))
			await physics_ticks(2)
			check_eq([share(at(0), ears), share(voice, far)], [1.0, 1.0])
			voice.reparent(level)
			check_eq(share(voice, far), 0.5)
			ears.free()
			step()
			check_eq(share(at(0), put_ears(at(6))), 0.5, "in the row that was freed")
	)


func test_a_listener_whose_body_is_freed_has_its_own_actor_again() -> void:
	start_level()
	var bearer: Node = put("CharacterBody", at(6))
	muffle(put_solid("StaticBody", at(4), at(1, 1, 1), bearer), 0.5)
	var ears := put_ears(at(6), bearer)
	ears.body = put("Node")
	await physics_ticks(2)
	check_eq(share(at(0), ears), 0.5)
	ears.body.free()
	check_eq(share(at(0), ears), 1.0)


func test_an_actor_that_leaves_the_group_is_walled_in_again() -> void:
	start_level()
	var tower: Node = put("Node", at(6))
	put_solid("StaticBody", at(4), at(1, 1, 1), tower)
	tower.add_to_group(&"ping_actor")
	var ears := put_ears(at(7), tower)
	await physics_ticks(2)
	check_eq(share(at(0), ears), 1.0)
	tower.remove_from_group(&"ping_actor")
	check_eq(share(at(0), ears), 0.0)


func test_explain_has_a_walls_new_name() -> void:
	start_level()
	var wall := put_solid("StaticBody", at(3))
	var ears := put_ears(at(6))
	await physics_ticks(2)
	for title: String in ["Gate", "Rubble"]:
		wall.name = title
		var ping := shout_at(at(0))
		step()
		check("Level/" + title in Pings.explain(ping, ears).text, title)


func test_a_body_with_no_node_blocks_until_it_is_freed() -> void:
	start_level()
	var ears := put_ears(at(6))
	var box := BoxShape3D.new()
	var body := PhysicsServer3D.body_create()
	PhysicsServer3D.body_set_mode(body, PhysicsServer3D.BODY_MODE_STATIC)
	PhysicsServer3D.body_add_shape(body, box.get_rid(), Transform3D(Basis(), at(3)))
	PhysicsServer3D.body_set_space(body, level.get_world_3d().space)
	await physics_ticks(2)
	check_eq([share(at(0), ears), share(at(0), ears)], [0.0, 0.0])
	PhysicsServer3D.free_rid(body)
	check_eq(share(at(0), ears), 1.0)


func test_a_wall_just_behind_a_listener_is_not_in_the_way() -> void:
	await in_both(
		func() -> void:
			put_solid("StaticBody", at(3.5))
			await physics_ticks(2)
			for gap: float in [0.005, 0.02, 0.035, 0.1]:
				check_between(at(0), at(3 - gap), 1)
	)
