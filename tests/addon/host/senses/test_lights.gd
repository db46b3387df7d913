extends "res://tests/addon/support/lit_level.gd"
## The game's own lights, as Pings.light_at reads them.


func test_an_omni_light_follows_godots_curve() -> void:
	start_level()
	var lamp := put_light(OmniLight3D.new(), at(0, 2), {omni_range = 8, light_energy = 0.5})
	check_near(light(at(0, -2)), 0.5 * pow(1 - 1 / 16.0, 2) / 4)
	with(lamp, {omni_attenuation = 2, scale = Vector3.ONE * 3})
	check_near(light(at(4, 2)), 0.5 * pow(1 - 1 / 16.0, 2) / 16)
	check_eq([light(at(0, 2)), light(at(8, 2))], [1.0, 0.0])


func test_a_spot_fades_towards_its_rim() -> void:
	start_level()
	var values := {spot_range = 1000, spot_attenuation = 0, spot_angle = 60}
	var spot := put_light(SpotLight3D.new(), at(0), values)
	var rim := (1 - sqrt(0.5)) / 0.5
	check_near([light(at(2, 0, -2)), light(at(2, 0, -1)), light(at(0, 0, 2))], [1 - rim, 0, 0])
	spot.spot_angle_attenuation = 0.5
	spot.rotation_degrees.y = 180
	check_near(light(at(2, 0, 2)), 1 - rim * rim)


func test_a_sun_lights_the_yard_and_not_the_hall() -> void:
	await in_both(
		func() -> void:
			var up := -1 if flat else 1
			var sun := put_light(
				DirectionalLight2D.new() if flat else DirectionalLight3D.new(), at(0)
			)
			with(
				sun,
				{energy = 0.5} if flat else {light_energy = 0.5, rotation = Vector3(-PI / 2, 0, 0)}
			)
			put_solid("StaticBody", at(0, 40 * up), at(10, 1, 10))
			put_solid("StaticBody", at(0, -0.5 * up), at(100, 1, 10))
			await physics_ticks(2)
			check_near([light(at(0)), light(at(20)), light(at(0, 50 * up))], [0, 0.5, 0.5])
	)


func test_a_2d_light_follows_its_texture() -> void:
	start_level(true)
	var image := Image.create(128, 32, false, Image.FORMAT_RGBA8)
	image.fill_rect(Rect2i(64, 0, 64, 32), Color(0.8, 0.2, 0.2, 0.5))
	var values := {texture = ImageTexture.create_from_image(image), offset = Vector2(100, 0)}
	var beam := put_light(PointLight2D.new(), Vector2.ZERO, values)
	var along := func(axis: Vector2) -> Array:
		return [70, 130, 170, 220, 240].map(func(far: int) -> float: return light(axis * far))
	check_near(along.call(Vector2.RIGHT), [0, 0.4, 0, 0, 0], 0.005)
	with(beam, {texture_scale = 2, rotation = PI / 2, energy = 2})
	check_near(along.call(Vector2.DOWN), [0, 0.8, 0.8, 0.8, 0], 0.01)
	beam.scale = Vector2(0.5, 1)
	check_near(along.call(Vector2.DOWN), [0.8, 0, 0, 0, 0], 0.01)


func test_a_gradient_counts_headless_and_after_it_is_edited() -> void:
	start_level(true)
	var lamp := put_lamp(at(0))
	lamp.texture.gradient.colors = [Color.WHITE, Color.BLACK]
	await physics_ticks(1)
	check_near([light(at(2.5)), light(at(0, -7.5))], [0.375, 0.125], 0.01)
	lamp.texture.gradient.reverse()
	check_near(light(at(2.5)), 0.125, 0.01)


func test_a_texture_with_no_pixels_is_a_fading_disc() -> void:
	start_level(true)
	var stripped: Texture2D = with(PlaceholderTexture2D.new(), {size = Vector2(200, 200)})
	put_light(PointLight2D.new(), at(0), {texture = stripped})
	expect_warning("can't be read")
	check_near(light(Vector2(25, 0)), 0.75, 0.02)


func test_every_way_of_switching_a_lamp_counts_at_once() -> void:
	await in_both(
		func() -> void:
			var post: Node = put("Node")
			var lamp := put_lamp(at(0), post)
			var switches := [
				[lamp, "visible", false],
				[post, "visible", false],
				[lamp, "energy" if flat else "light_energy", 0],
				[lamp, "color" if flat else "light_color", Color.BLACK],
				[lamp, "editor_only", true],
				[post, "position", at(50)],
				[lamp.get_child(0), "gain", 0],
			]
			for switch: Array in switches + ([[lamp, "enabled", false]] if flat else []):
				var before: Variant = switch[0].get(switch[1])
				switch[0].set(switch[1], switch[2])
				var off := light(at(2))
				switch[0].set(switch[1], before)
				check_near([off, light(at(2))], [0, LIT], 0.001, switch[1])
			post.free()
			check_eq(light(at(2)), 0.0)
	)


func test_lamps_add_up_darken_and_are_capped() -> void:
	await in_both(
		func() -> void:
			Pings.ambient_light = 0.25
			var lamp := put_lamp(at(0))
			check_near(light(at(2)), 0.75, 0.001)
			var other := put_lamp(at(4))
			check_eq(light(at(2)), 1.0)
			Pings.ambient_light = 1
			with(lamp, {blend_mode = Light2D.BLEND_MODE_SUB} if flat else {light_negative = true})
			check_near(light(at(2)), 1, 0.001)
			other.free()
			check_near(light(at(2)), 0.5, 0.001)
	)


func test_only_the_lamps_near_a_point_are_read_and_a_far_one_can_still_come() -> void:
	await in_both(
		func() -> void:
			var lamps := range(100).map(func(index: int) -> Node: return put_lamp(at(100 * index)))
			await physics_ticks(2)
			check_near(light(at(2, 30)), 0)
			lamps[70].position = at(0, 30)
			await physics_ticks(1)
			check_near(light(at(2, 30)), LIT, 0.001)
			with(lamps[50], {texture_scale = 10} if flat else {omni_range = 1000})
			var levels := range(8).map(func(_try: int) -> float: return light(at(5000, 30)))
			check_near(levels[-1], LIT, 0.001)
	)


func test_lamps_keep_steps_idle() -> void:
	start_level()
	var lamp := put_lamp(at(0))
	light(at(2))
	step()
	var wire: RefCounted = Pings._host.wire
	var idle_before: int = wire._idle_steps
	for _tick in 3:
		lamp.position.x += 1
		lamp.light_energy += 1
		Pings.ambient_light += 0.1
		await physics_ticks(1)
		step()
	check(wire._idle_steps >= idle_before + 3)


func test_the_newest_ambient_light_node_counts_while_it_is_there() -> void:
	start_level()
	Pings.ambient_light = 0.5
	var night: Node = add(PingAmbientLight.new(), {level = 0.25}, level)
	var cellar: Node = add(PingAmbientLight.new(), {level = 0.0}, level)
	var levels := [light(at(0))]
	cellar.free()
	levels.append(light(at(0)))
	Pings.ambient_light = 0.125
	levels.append_array([light(at(0)), night.level])
	night.free()
	check_eq(levels + [light(at(0)), Pings.ambient_light], [0.0, 0.25, 0.125, 0.125, 0.5, 0.5])


func test_ambient_light_is_saved_unless_the_scene_sets_it() -> void:
	start_level()
	Pings.ambient_light = 0.25
	var save := Pings.save_state()
	Pings.ambient_light = 0.75
	Pings.reset()
	check_eq(light(at(0)), 0.75)
	Pings.load_state(save)
	check_eq([light(at(0)), Pings.ambient_light], [0.25, 0.25])
	add(PingAmbientLight.new(), {level = 0.5}, level)
	Pings.load_state(save)
	check_eq(light(at(0)), 0.5)


func test_a_lamp_lights_only_its_own_world() -> void:
	start_level()
	var viewport: SubViewport = add(SubViewport.new(), {own_world_3d = true}, level)
	var lamp := put_lamp(at(0), viewport)
	check_near(
		[light(at(2)), light(at(2), lamp), Pings.light_at_2d(Vector2(2, 0))], [0, LIT, 0], 0.001
	)


func test_mistakes_are_named() -> void:
	start_level()
	expect_warning("Put it directly under an OmniLight3D")
	var stray: Node = add(PingLight3D.new(), {}, level)
	var lamp := put_lamp(at(0))
	check_eq(lamp.get_child(0)._get_configuration_warnings(), [])
	check("OmniLight3D" in stray._get_configuration_warnings()[0])
	check("twice" in add(PingLight3D.new(), {gain = 0}, lamp)._get_configuration_warnings()[0])
	expect_error("ambient_light must be 0 to 1")
	Pings.ambient_light = 2
	expect_error("point must be finite")
	check_eq(light(Vector3.INF), 0.0)
	check_near(light(at(2)), LIT, 0.001)
	expect_warning("is dark until", 2)
	lamp.light_energy = NAN
	check_eq([light(at(2)), light(at(2))], [0.0, 0.0])
	lamp.light_energy = LIT
	check_near(light(at(2)), LIT, 0.001)
