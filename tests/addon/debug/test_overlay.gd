extends "../support/barracks.gd"
## What the overlay draws of sounds, noises, scents and searches.

const SoundLevel := preload("../editor/sound_level.gd")

var house: SoundLevel


func build(kind: String) -> void:
	start_level(kind == "tiles")
	house = SoundLevel.new(level, kind)
	await physics_ticks(2)
	Pings.show_overlay = true
	Pings._overlay.ground.share_of_time = INF


func after_each() -> void:
	Pings.show_overlay = false
	await physics_ticks(2)


func painter() -> Node:
	return Pings._overlay.painters.values()[0]


func ring(source: Node = house.bell) -> void:
	Pings.emit(house.bell.ping.duplicate(), source)


func test_a_sound_shows_its_area_and_its_ways_to_responders_and_minds() -> void:
	for kind: String in ["tiles", "mesh", "grid"]:
		await build(kind)
		level.get_node("Cook").on(PingSound, func(_ping, _locality) -> void: pass)
		var guard := put("Node", house.at(9.5, 6.5)) as Node
		level.get_node("Clerk").reparent(guard)
		add(PingMind.new(), {}, guard)
		ring()
		step(0.01)
		step(0.01)  # The mind's search has had the first turn.
		check_eq([painter().sphere_count, painter().patches.by_key.size()], [0, 1], kind)
		# With the line to its source, three legs to the clerk's mind, and two to the cook.
		check(painter().line_count >= 6, "%s has %d lines" % [kind, painter().line_count])
		var bounds: AABB = painter().patches.by_key.values()[0].mesh.get_aabb()
		check_near([bounds.position.x, bounds.end.x], [house.unit(), 15 * house.unit()], 0.6, kind)
		step(1.01)
		check_eq(painter().patches.by_key.size(), 0, "it fades")
		await after_each()


func test_sounds_that_get_no_turn_or_are_on_no_map_are_spheres() -> void:
	await build("tiles")
	Pings._overlay.ground.share_of_time = 1e-9
	for x in 3:
		ring(put("Node", house.at(2 + x, 2)))
	step(0.01)
	step(0.31)
	check_eq([painter().sphere_count, painter().patches.by_key.size()], [2, 1])
	Pings._overlay.ground.start_over()
	house.map.free()
	ring()
	step(0.01)
	check_eq(painter().sphere_count, 3)


func test_a_walkers_area_takes_the_place_of_his_last() -> void:
	await build("tiles")
	for _step in 3:
		ring()
		step(0.1)
	check_eq(painter().patches.by_key.size(), 1)
	for x in 9:
		ring(put("Node", house.at(2 + x, 9.5)))
		step(0.01)
	check_eq(painter().patches.by_key.size(), 6, "a crowd's areas would hide the game")


func test_a_lasting_ping_keeps_one_label_as_it_moves() -> void:
	await build("tiles")
	Pings.emit(PingScent.new(), house.bell)
	for x in 4:
		house.bell.position = house.at(2 + x, 2)
		step(0.25)
	check_eq(painter().labels.size(), 1)


func test_a_noise_shows_while_it_runs() -> void:
	for kind: String in ["tiles", "grid"]:
		await build(kind)
		house.noise.position = house.at(3, 3)
		step()
		var mark: Node = Pings._overlay.nodes.marks.values()[0]
		check_near(mark.global_position, house.at(3, 3))
		check_near(mark.mesh.get_aabb().end.x, house.noise.radius, 0.01)
		var shown := [mark.visible]
		house.noise.enabled = false
		step()
		check_eq(shown + [mark.visible], [true, false])
		await after_each()


func test_a_trail_and_a_search_show_while_they_last() -> void:
	await build("tiles")
	var scent := Pings.emit(PingScent.new(), house.bell)
	var guard := put("Node", house.at(14, 10)) as Node
	add(PingListener2D.new(), {}, guard)
	var mind: PingMind = add(PingMind.new(), {}, guard)
	mind.raise_awareness(house.bell, 0.9)
	var shown := func() -> Array:
		step(0.3)
		return painter().patches.by_key.keys().map(func(key: Array) -> String: return key[0])
	check_eq(shown.call(), ["AskTrails"])
	mind.search_points_2d(mind.strongest, 1)
	check_eq(shown.call(), ["AskTrails", "AskSearches"])
	scent.cancel()
	mind.clear()
	check_eq(shown.call(), [])
