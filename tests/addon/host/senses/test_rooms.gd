extends "res://tests/addon/support/stage.gd"
## Rooms and portals that move, come and go. Nothing here waits for a frame before it steps.

const Host := preload("res://addons/pings/host/host.gd")


## A cabin with a door 4 m to the side, on a lift in a shaft, and ears 3 m off, outside it.
func add_lift(is_2d: bool) -> Dictionary:
	var made := {}
	var parent: Node = self
	for part: String in ["shaft", "lift"]:
		made[part] = add(Node2D.new() if is_2d else Node3D.new(), {}, parent)
		parent = made[part]
	if is_2d:
		made.cabin = add(PingRoom2D.new(), {size = Vector2(2, 8)}, parent)
		made.door = add(PingPortal2D.new(), {room_a = made.cabin}, parent)
	else:
		made.cabin = add(PingRoom3D.new(), {size = Vector3(2, 8, 2)}, parent)
		made.door = add(PingPortal3D.new(), {room_a = made.cabin}, parent)
	made.door.position.y = 4
	made.ears = add(PingListener2D.new() if is_2d else PingListener3D.new())
	made.ears.position.x = 3
	made.ears.on(Ping, func(_ping, at): heard.append(at.distance))
	return made


func voice() -> Ping:
	return with(Ping.new(), {radius = 30, through_portals = true})


## The distances at which a voice at the origin is heard.
func shout(is_2d := false) -> Array:
	if is_2d:
		Pings.emit_at_2d(voice(), Vector2.ZERO)
	else:
		Pings.emit_at(voice(), Vector3.ZERO)
	return step()


func test_a_move_is_seen_in_the_same_step_whoever_makes_it() -> void:
	for is_2d: bool in [false, true]:
		var made := add_lift(is_2d)
		check_eq(shout(is_2d), [9.0])
		for part: String in ["cabin", "lift", "shaft"]:
			made[part].position.y = 50
			check_eq(shout(is_2d), [3.0], part)
			made[part].position.y = 0
			check_eq(shout(is_2d), [9.0], part)
		made.door.position *= 0
		made.door.position.x = -1
		check_eq(shout(is_2d), [5.0], "the door")
		# Turned on the spot, the cabin takes in the ears.
		made.shaft.rotation = PI / 2 if is_2d else Vector3(0, 0, PI / 2)
		check_eq(shout(is_2d), [3.0], "a turn")


func test_a_preview_sees_a_move_too() -> void:
	var made := add_lift(false)
	check_eq(Pings.preview(voice())[0][1].distance, 9.0)
	made.shaft.position.y = 50
	check_eq(Pings.preview(voice())[0][1].distance, 3.0)


func test_a_lift_that_was_elsewhere_when_its_rooms_were_sent_is_seen_to_come_back() -> void:
	var made := add_lift(false)
	made.lift.position.y = 50
	Pings.get_stats()
	made.lift.position.y = 0
	check_eq(shout(), [9.0])


func test_a_room_keeps_its_doors_when_it_changes_parents() -> void:
	var made := add_lift(false)
	var crane := add_spot()
	check_eq(shout(), [9.0])
	made.lift.remove_child(made.cabin)
	check_eq(shout(), [3.0])
	crane.add_child(made.cabin)
	check_eq(shout(), [9.0])
	made.door.free()
	made.cabin.reparent(made.shaft)
	made.lift.free()
	check_eq(shout(), [])
	crane.position.y = 50
	check_eq(shout(), [])
	made.shaft.position.y = 50
	check_eq(shout(), [3.0])


func test_a_door_finds_a_room_that_enters_the_tree_after_it() -> void:
	var made := add_lift(false)
	made.cabin.free()
	made.door.room_a = with(PingRoom3D.new(), {size = Vector3(2, 8, 2)})
	check_eq(shout(), [3.0])
	made.lift.add_child(made.door.room_a)
	check_eq(shout(), [9.0])


func test_rooms_go_with_their_viewport_into_another_world() -> void:
	for is_2d: bool in [false, true]:
		var made := add_lift(is_2d)
		var viewport: SubViewport = add(SubViewport.new(), {world_2d = get_viewport().world_2d})
		made.shaft.reparent(viewport)
		check_eq(shout(is_2d), [9.0])
		if is_2d:
			viewport.world_2d = World2D.new()
		else:
			viewport.own_world_3d = true
		check_eq(shout(is_2d), [3.0])


func test_a_door_with_no_finite_place_is_reported_and_is_no_way() -> void:
	var made := add_lift(true)
	var hinge: Node2D = add(Node2D.new())
	made.door.reparent(hinge)
	hinge.position.x = NAN
	expect_error("the position of")
	check_eq(shout(true) + shout(true), [])
	hinge.position.x = 0
	check_eq(shout(true), [9.0])


func test_only_what_has_changed_is_sent_again() -> void:
	var made := add_lift(false)
	var still: PingRoom3D = add(PingRoom3D.new(), {position = FAR})
	add(PingPortal3D.new(), {position = FAR, room_a = still})
	var host := Host.find()
	var waiting := func() -> Array:
		host.tables.moving_parents.poll()
		var rows := [
			host.tables.registries.Rooms._changed.size(),
			host.tables.registries.Portals._changed.size()
		]
		shout()
		return rows
	check_eq(waiting.call(), [2, 2])
	await physics_ticks(2)
	check_eq(waiting.call(), [0, 0])
	made.lift.position.y = 1
	check_eq(waiting.call(), [1, 1])
	await physics_ticks(2)
	check_eq(waiting.call(), [0, 0])
	add(PingRoom3D.new())
	check_eq(waiting.call(), [1, 0])


func test_a_door_is_as_open_as_it_was_last_set_whatever_else_befell_it() -> void:
	var made := add_lift(false)
	var door: PingPortal3D = made.door
	check_eq(shout(), [9.0])
	door.openness = 0.0
	check_eq(shout(), [])
	door.openness = 0.5
	door.position.y = 0
	door.openness = 1.0
	check_eq(shout(), [3.0], "moved")
	door.openness = 0.0
	made.lift.remove_child(door)
	door.openness = 1.0
	made.lift.add_child(door)
	check_eq(shout(), [3.0], "back in the tree")
	door.openness = 0.5
	door.free()
	check_eq(shout(), [], "freed")
