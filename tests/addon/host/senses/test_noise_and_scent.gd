extends "res://tests/addon/support/level.gd"
## Background noise, and trails.

var _smelt: Array[PingLocality] = []


func test_noise_is_taken_off_a_sound_wherever_it_moves() -> void:
	await in_both(
		func() -> void:
			var ears := put_ears(at(0))
			var noise: Node = PingNoise2D.new() if flat else PingNoise3D.new()
			add(noise, {name = "Generator", radius = at(4).x, level = 0.8, position = at(2)}, level)
			await physics_ticks(2)
			_step_at(at(5))
			check_near(share_of(ears), 0.1)
			noise.position = at(1)
			var masked := _step_at(at(5))
			check_eq(share_of(ears), 0.0)
			check_eq(Pings.explain(masked, ears).reason, "noise")
			check("Level/Generator" in Pings.explain(masked, ears).text)
			noise.enabled = false
			_step_at(at(5))
			check_near(share_of(ears), 0.5)
			noise.enabled = true
			noise.free()
			_step_at(at(5))
			check_near(share_of(ears), 0.5)
	)


func test_a_noise_refuses_a_level_above_one() -> void:
	expect_error("level must be 0 to 1")
	var noise: PingNoise3D = add(PingNoise3D.new(), {level = 2})
	check_eq(noise.level, 0.5)


func test_an_emitter_in_2d_warns_of_a_radius_in_metres() -> void:
	var emitter: PingEmitter2D = add(PingEmitter2D.new(), {ping = PingScent.new()})
	check("in pixels" in emitter._get_configuration_warnings()[0])
	emitter.ping.radius = 48
	check_eq(emitter._get_configuration_warnings(), [])


func test_a_dog_follows_a_trail_as_far_as_the_water() -> void:
	await in_both(
		func() -> void:
			var river := put_solid("Area", at(12), at(7, 9, 9))
			add(PingSenseWall.new(), {transmission = 1, scent_transmission = 0}, river)
			var nose := await _lay_trail()
			for sniff in 8:
				nose.position = _sniff()
			check_near(nose.position, at(8))
			nose.position = at(12, 0.3)
			check_eq(_sniff(), null)
			nose.position = at(16)
			for sniff in 4:
				nose.position = _sniff()
			check_near(nose.position, at(20))
	)


func test_a_shut_door_breaks_the_trail_and_a_save_keeps_it() -> void:
	await in_both(
		func() -> void:
			var door := put_solid("AnimatableBody", at(5.5), at(0.2, 2, 2))
			var nose := await _lay_trail()
			nose.position = at(5)
			check_near(_sniff(), at(5))
			var save: Variant = JSON.parse_string(JSON.stringify(Pings.save_state()))
			Pings.clear()
			check_eq(_sniff(), null)
			check_eq(Pings.load_state(save), [])
			door.free()
			check_near(_sniff(), at(7))
	)


func _step_at(where: Variant) -> Ping:
	var sound: Ping = with(PingSound.new(), {radius = at(10).x})
	return Pings.emit_at_2d(sound, where) if flat else Pings.emit_at(sound, where)


# A thief leaves a mark at each of 20 metres. Returns a nose at the first.
func _lay_trail() -> Node:
	await physics_ticks(2)
	var thief := put_solid("CharacterBody", at(0))
	Pings.emit(with(PingScent.new(), {radius = at(2).x}), thief)
	for x in 21:
		thief.position = at(x)
		Pings.step(0.25)
	var nose: Node = add(PingListener2D.new() if flat else PingListener3D.new(), {}, level)
	nose.on(PingScent, func(_ping, locality): _smelt.append(locality))
	return nose


func _sniff() -> Variant:
	_smelt.clear()
	Pings.step(0.25)
	if not _smelt:
		return null
	return _smelt[0].origin_2d if flat else _smelt[0].origin
