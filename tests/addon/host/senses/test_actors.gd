extends "res://tests/addon/support/level.gd"
## Whose bodies are walls to whom. test_walls.py runs this on Jolt too.


func test_level_geometry_blocks_whoever_is_parented_under_it() -> void:
	var builders := [
		[true, func(): return put_map([Vector2i(3, 0)])],
		[true, _put_old_tile_map],
		[true, func(): return put_solid("StaticBody", at(3, 0.5))],
		[false, func(): return put_map([Vector2i(3, 0)])],
		[false, func(): return put_csg(at(1, 1, 1), at(3, 0.5))],
		[false, func(): return put_solid("StaticBody", at(3, 0.5))],
		[false, func(): return put_solid("AnimatableBody", at(3, 0.5))],
		[false, func(): return put_solid("StaticBody", at(3, 0.5)).get_parent()],
		[false, func(): return put_mesh(BoxMesh.new(), at(3, 0.5)).get_parent()],
	]
	for builder: Array in builders:
		start_level(builder[0])
		var parent: Node = builder[1].call()
		await physics_ticks(2)
		for kind: String in ["CharacterBody", "Node", ""]:
			var thief: Node = put(kind if kind else "Marker", at(0, 0.6), parent)
			var shares := []
			for x: float in [6, -6]:
				var guard: Node = put(kind, at(x, 0.6), parent) if kind else parent
				shares.append(share(thief, put_ears(at(x, 0.6), guard)))
			check_eq(shares, [0.0, 1.0], "%s under %s" % [kind, parent])
		shout_at(at(0, 0.6), parent)
		check_eq(share_of(put_ears(at(6, 0.6))), 0.0, "emitted by %s" % parent)
		check_eq(share(level, put_ears(at(6, 0.6))), 0.0, "emitted by the level of %s" % parent)


func test_an_actors_own_bodies_never_block_however_nested() -> void:
	await in_both(
		func() -> void:
			var actors := []
			for x: float in [0, 8]:
				var actor := put_solid("CharacterBody", at(x))
				var arm: Node = put("Node", at(x), put("Node", at(x), actor))
				muffle(put_solid("StaticBody", at(x / 2 + 2), at(1, 1, 1), arm), 0)
				actors.append(actor)
			var ears := put_ears(at(8), put("Node", at(8), actors[1]))
			await physics_ticks(2)
			check_eq(share(actors[0], ears), 1.0)
			check_eq(share(put("Marker", at(0), actors[0]), ears), 1.0)
			check_eq(share(at(-3), ears), 0.0, "a shield is a wall to others")
	)


func test_a_ragdoll_blocks_nobody() -> void:
	start_level()
	var ears := []
	for kind: String in ["CharacterBody", "Node"]:
		var guard: Node = put(kind, at(4 + ears.size() * 4))
		var skeleton: Skeleton3D = put("Skeleton", guard.position, guard)
		skeleton.add_bone("head")
		var simulator: Node = put("PhysicalBoneSimulator", guard.position, skeleton)
		put_solid("PhysicalBone", guard.position, at(1, 1, 1), simulator).set("bone_name", "head")
		ears.append(put_ears(guard.position, guard))
	await physics_ticks(2)
	check_eq(ears.map(func(each: Node) -> float: return share(at(0), each)), [1.0, 1.0])


func test_a_prop_hears_and_is_heard_through_the_body_under_its_mesh() -> void:
	for is_mesh: bool in [false, true]:
		start_level()
		put_solid("StaticBody", at(0, -0.5), at(40, 1, 40))
		var prop: Node3D = put("Node")
		if is_mesh:
			put_mesh(BoxMesh.new(), at(0, 0.5), prop)
		else:
			put_solid("StaticBody", at(0, 0.5), at(1, 1, 1), put("MeshInstance", at(0), prop))
		var guard := put_ears(at(6, 1.6, 0.1))
		var cellar := put_ears(at(1, -3))
		await physics_ticks(2)
		check_eq([share(prop, guard), share(prop, cellar)], [1.0, 0.0])
		for y: float in [0, 0.4]:
			var emitter: Node = add(
				PingEmitter3D.new(), {ping = shout(), position = at(0, y)}, prop
			)
			emitter.emit()
			check_eq(share_of(guard), 1.0, "an emitter at %s" % y)
			check_eq(share(at(6, 1.6, 0.1), put_ears(at(0, y), prop)), 1.0, "ears at %s" % y)
		check_eq(share(at(-6, 0.2, 0.1), put_ears(at(6, 0.2))), 0.0, "it is a wall to others")


func test_a_listener_in_a_sub_level_doesnt_hear_through_its_one_sided_floor() -> void:
	start_level()
	put_mesh(with(PlaneMesh.new(), {size = Vector2(40, 40)}), at(0))
	await physics_ticks(2)
	check_eq(share(at(1, 2), put_ears(at(0, -2), level)), 0.0)
	check_eq(share(at(1, -2), put_ears(at(0, 2), level)), 0.0)
	check_eq(share(at(1, -2), put_ears(at(0, -3), level)), 1.0)


func test_a_listener_on_the_floor_of_its_sub_level_doesnt_hear_the_cellar() -> void:
	start_level()
	put_solid("StaticBody", at(0, -0.5), at(9, 1, 9))
	put_csg(at(9, 1, 9), at(20, -0.5))
	await physics_ticks(2)
	for place: Vector3 in [at(0), at(1, -0.005), at(20), at(21, -0.005)]:
		var ears := put_ears(place, level)
		check_eq([share(place + at(1, -3), ears), share(place + at(1, 3), ears)], [0.0, 1.0])


func test_a_turret_sees_from_inside_a_body_of_its_own_scene() -> void:
	await in_both(
		func() -> void:
			var turret: Node = put("Node")
			put_solid("StaticBody", at(0), at(1, 1, 1), turret)
			put_ears(at(0.1), put("Node", at(0), turret)).name = "Eyes"
			turret.get_child(1).name = "Head"
			var eyes: Node = add(saved_scene(turret).instantiate(), {}, level).get_node("Head/Eyes")
			eyes.on(Ping, note("seen"))
			await physics_ticks(2)
			shout_at(at(5))
			check_eq(step(), ["seen"])
	)


func test_a_door_is_heard_on_both_sides_from_its_hinge() -> void:
	await in_both(
		func() -> void:
			var door: Node = put("Node")
			put_solid("StaticBody", at(0.1, 1), at(0.2, 2, 1), door)
			var ears := [put_ears(at(5, 5)), put_ears(at(-5, 5))]
			await physics_ticks(2)
			check_eq(ears.map(func(each: Node) -> float: return share(door, each)), [1.0, 1.0])
	)


func test_a_truck_is_a_wall_to_its_passenger_unless_he_is_in_its_solid_hull() -> void:
	await in_both(
		func() -> void:
			var truck := _hovering(put_solid("RigidBody", at(3)))
			var behind := put_ears(at(6), put("CharacterBody", at(6), truck))
			var within := put_ears(at(3), put("CharacterBody", at(3), truck))
			await physics_ticks(2)
			check_eq([share(at(0), behind), share(at(0), within)], [0.0, 1.0])
	)


func test_a_user_can_say_who_the_actor_is() -> void:
	await in_both(
		func() -> void:
			var tower: Node = put("Node", at(6))
			put_solid("StaticBody", at(4), at(1, 1, 1), tower)
			var ears := put_ears(at(7), put("Node", at(7), tower))
			var bell: Node = put("Marker", at(7), tower)
			var walker := put_ears(at(0))
			await physics_ticks(2)
			check_eq([share(at(0), ears), share(bell, walker)], [0.0, 0.0])
			ears.body = tower
			check_eq([share(at(0), ears), share(bell, walker)], [1.0, 0.0])
			ears.body = null
			tower.add_to_group(&"ping_actor")
			check_eq([share(at(0), ears), share(bell, walker)], [1.0, 1.0])
	)


func test_squad_mates_dont_deafen_each_other_but_a_crate_does() -> void:
	await in_both(
		func() -> void:
			muffle(level, 0.0)
			var squad := []
			for kind: String in ["CharacterBody", "RigidBody", "CharacterBody"]:
				var where: Variant = at(2 + 2 * squad.size())
				squad.append(put_ears(where, _hovering(put_solid(kind, where))))
			_hovering(put_solid("RigidBody", at(-2)))
			await physics_ticks(2)
			check_eq(
				squad.map(func(each: Node) -> float: return share(at(0), each)), [1.0, 1.0, 1.0]
			)
			check_between(at(0), at(-4), 0, "a crate")
			muffle(squad[0].get_parent(), 0.5)
			check_eq(
				squad.map(func(each: Node) -> float: return share(at(0), each)), [1.0, 0.5, 0.5]
			)
	)


func test_pings_from_the_same_map_are_not_a_listeners_own() -> void:
	await in_both(
		func() -> void:
			var map := put_map([])
			var ground: Node = put("StaticBody")
			var guard: Node = with(
				put("Node", at(0), ground), {scene_file_path = "res://guard.tscn"}
			)
			for parent: Node in [map, guard]:
				put_ears(at(0), parent).on(Blast, note("others'"), {ignore_own = true})
			for source: Node in [put("Node", at(0), map), put("Node", at(0), ground)]:
				Pings.emit(Blast.new(), source)
				check_eq(step().count("others'"), 2)
			Pings.emit(Blast.new(), guard)
			check_eq(step().count("others'"), 1)
	)


func _hovering(body: Node) -> Node:
	body.set(&"gravity_scale", 0.0)
	return body


func _put_old_tile_map() -> Node:
	var map: TileMap = add(TileMap.new(), {tile_set = solid_tiles()}, level)
	map.set_cell(0, Vector2i(3, 0), 0, Vector2i.ZERO)
	return map
