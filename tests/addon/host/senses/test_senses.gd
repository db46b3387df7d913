extends "res://tests/addon/support/stage.gd"


func test_a_cone_turns_with_its_node_and_has_a_range_of_its_own() -> void:
	var eyes: PingListener3D = with(add_ears("eyes", Vector3(0, 0, 4)), {cone_angle = 90})
	check_eq(blast(), ["eyes"])
	eyes.rotation_degrees.y = 50
	check_eq(blast(), [])
	eyes.rotation_degrees.y = 40
	check_eq(blast(), ["eyes"])
	eyes.max_range = 3.9
	var ping := Pings.emit(Blast.new())
	check_eq(step(), [])
	check_near(Pings.explain(ping, eyes).margin, -0.1)


func test_a_2d_cone_looks_along_x() -> void:
	var eyes: PingListener2D = add(PingListener2D.new(), {cone_angle = 60})
	eyes.on(Ping, note("eyes"))
	for case: Array in [[0, Vector2(5, 0), 1], [0, Vector2(0, 5), 0], [90, Vector2(0, 5), 1]]:
		eyes.rotation_degrees = case[0]
		Pings.emit_at_2d(Blast.new(), case[1])
		check_eq(step().size(), case[2])


func test_a_ping_is_on_the_team_of_its_source_and_on_its_layers() -> void:
	var thief := add_spot()
	add(PingListener3D.new(), {team = &"thieves"}, thief)
	for team: StringName in [&"thieves", &"guards", &""]:
		var ears: PingListener3D = add(PingListener3D.new(), {team = team, mask = 0b01})
		for relation: String in ["FRIENDS", "ENEMIES", "NEUTRALS"]:
			var only := {relations = PingResponder.Relation[relation]}
			ears.on(Ping, note("%s %s" % [team, relation]), only)
	check_eq(blast(thief), ["thieves FRIENDS", "guards ENEMIES", " NEUTRALS"])
	Pings.emit(with(Blast.new(), {layers = 0b10}), thief)
	check_eq(step(), [])


func test_a_team_needs_no_listener_and_takes_in_those_below_it() -> void:
	var thief := add_spot()
	var badge: PingTeam = add(PingTeam.new(), {team = &"thieves"}, thief)
	var guard := add_spot()
	add(PingTeam.new(), {team = &"guards"}, guard)
	var ears: PingListener3D = add(PingListener3D.new(), {}, add_spot(Vector3.ZERO, guard))
	for relation: String in ["FRIENDS", "ENEMIES", "NEUTRALS"]:
		ears.on(Ping, note(relation), {relations = PingResponder.Relation[relation]})
	var boot := add_spot(Vector3.ZERO, thief)
	check_eq(blast(boot), ["ENEMIES"])
	badge.team = &"guards"
	check_eq(blast(boot), ["FRIENDS"])
	badge.reparent(add_spot())
	check_eq([blast(boot), blast(badge.get_parent())], [["NEUTRALS"], ["FRIENDS"]])
	badge.free()
	check_eq(blast(guard), ["FRIENDS"])


func test_sound_goes_round_by_a_door_that_can_shut() -> void:
	var room: PingRoom3D = add(PingRoom3D.new(), {size = Vector3(2, 9, 8)})
	var door: PingPortal3D = add(PingPortal3D.new(), {position = Vector3(0, 0, 4), room_a = room})
	var ears: PingListener3D = add(PingListener3D.new(), {position = Vector3(3, 0, 0)})
	ears.on(Ping, func(_ping, at): heard.append([at.distance, at.attenuation, at.origin]))
	var shout := func() -> Array:
		Pings.emit(with(Ping.new(), {radius = 18, through_portals = true}))
		return step()
	check_eq(shout.call(), [[9.0, 0.5, door.position]])
	door.openness = 0.5
	check_eq(shout.call(), [[9.0, 0.25, door.position]])
	door.openness = 0
	check_eq(shout.call(), [])
	room.position.y = 50
	await physics_ticks(2)
	check_eq(shout.call()[0][0], 3.0)


func test_2d_rooms_are_rectangles() -> void:
	var room: PingRoom2D = add(PingRoom2D.new(), {size = Vector2(20, 80)})
	add(PingPortal2D.new(), {position = Vector2(0, 40), room_a = room})
	var ears: PingListener2D = add(PingListener2D.new(), {position = Vector2(30, 0)})
	ears.on(Ping, func(_ping, at): heard.append([at.distance, at.origin_2d]))
	Pings.emit_at_2d(with(Ping.new(), {radius = 180, through_portals = true}), Vector2.ZERO)
	check_eq(step(), [[90.0, Vector2(0, 40)]])


func test_in_2d_a_point_on_a_floor_is_in_the_room_above_it() -> void:
	for y: float in [40, -40]:
		add(PingRoom2D.new(), {size = Vector2(200, 80), position = Vector2(0, y)})
		add(PingListener2D.new(), {position = Vector2(0, y)}).on(Ping, note(str(y)))
	Pings.emit_at_2d(with(Ping.new(), {radius = 180, through_portals = true}), Vector2(0, 0.3))
	check_eq(step(), ["-40.0"])


func test_a_memory_notices_once_and_forgets_once_at_three_seconds() -> void:
	var settings := {span = 3, gain = 0.4, decay = 0, threshold = 0.7}
	var memory: PingMemory = add(PingMemory.new(), settings, add(PingListener3D.new()))
	memory.noticed.connect(func(trace): heard.append(["noticed", trace.awareness]))
	memory.forgotten.connect(func(trace): heard.append(["forgotten", trace.age, trace.position]))
	var thief := add_spot()
	check_eq(blast(thief) + blast(thief), [["noticed", 0.8]])
	thief.position.x = 1
	Pings.emit(Blast.new(), thief)
	check_eq(step(), [])
	thief.position.x = 2
	for _step in 100:
		Pings.step(0.25)
	check_eq(heard, [["forgotten", 3.0, Vector3(1, 0, 0)]])
	check_eq(memory.get_trace(thief), null)


func test_ears_can_feed_the_memory_of_eyes_without_seeing_for_them() -> void:
	var eyes: PingListener3D = add(PingListener3D.new(), {cone_angle = 90, max_range = 4})
	var memory: PingMemory = add(PingMemory.new(), {ping_types = [Blast, Footstep]}, eyes)
	add(PingListener3D.new()).forward_to(eyes, [Footstep], true)
	var strengths := []
	for z: float in [2, -2]:
		for type: Script in [Blast, Footstep]:
			var thief := add_spot(Vector3(0, 0, z))
			Pings.emit(with(type.new(), {radius = 8}), thief)
			step()
			strengths.append(memory.get_trace(thief).strength if memory.get_trace(thief) else 0.0)
	check_eq(strengths, [0.0, 0.75, 0.5, 0.75], "sight and sound behind him, then in front")


func test_the_overlay_draws_a_steady_ping_seldom_but_shows_each_answer() -> void:
	Pings.show_overlay = true
	Pings.emit(endless())
	step(0.01)
	add_ears("Ann", Vector3.RIGHT)
	add_ears("Bob", Vector3.RIGHT, self, Ping.Response.ACKNOWLEDGE)
	step(0.01)
	var painter: Node = Pings._overlay.painters.values()[0]
	check_eq([painter.sphere_count, painter.line_count], [1, 1])
	step(0.5)
	check_eq([painter.sphere_count, painter.line_count], [2, 2])
	Pings.show_overlay = false
	await physics_ticks(2)


func test_the_monitors_count() -> void:
	for label: String in ["Ann", "Bob", "Cy", "Di"]:
		add_ears(label)
	add(PingActivator3D.new(), {ai_mode = PingActivator3D.AiMode.ALWAYS}, add_spot())
	Pings.set_budget(0, &"held")
	for category: StringName in [&"default", &"held", &"held"]:
		Pings.emit(with(endless(), {category = category}))
	step()
	await physics_ticks(2)
	var read := func(what: String): return Performance.get_custom_monitor("Pings/" + what)
	check_eq(["Live pings", "Deliveries", "Backlog", "Awake objects"].map(read), [3, 4, 2, 1])
	check(read.call("Step time (ms)") > 0)
	Pings.set_budget(-1, &"held")
