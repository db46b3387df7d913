extends "../../support/stage.gd"
## Where and when a listener node hears.


class OwnCallbacks:
	extends PingListener3D

	func _init() -> void:
		radius = 2.0

	func _enter_tree() -> void:
		pass

	func _ready() -> void:
		pass

	func _notification(_what: int) -> void:
		pass


class Radio:
	extends PingGlobalListener

	var max_range := "short"
	var cone_angle := -1.0


func test_a_listener_added_in_the_frame_of_the_emit_hears_once() -> void:
	Pings.auto_step = true
	Pings.emit(Blast.new())
	add_ears("guard")
	check_eq(heard, [], "emit calls no responder")
	await physics_ticks(1)
	check_eq(heard, ["guard"])
	await physics_ticks(3)
	check_eq(heard, ["guard"])


func test_one_match_among_3000_and_then_5000_matches() -> void:
	var crowd := []
	for index in 5000:
		crowd.append(add(PingListener3D.new(), {position = Vector3(index * 0.001, 0, 0)}))
	for index in 3000:
		crowd[index].on(Footstep, note("other"))
	crowd[4000].on(Blast, note("match"))
	check_eq(blast(), ["match"])
	for index in 5000:
		crowd[index].on(Stomp, func(_ping, _locality): heard.append(index))
	Pings.emit(Stomp.new())
	check_eq(step().filter(func(each): return each is int), range(5000))


func test_reach_is_the_sum_of_the_radii_and_ignores_scale() -> void:
	var giant := add_spot()
	giant.scale = Vector3.ONE * 4
	add_ears("edge", Vector3(2, 0, 0), giant).radius = 3.0
	add_ears("beyond", Vector3(2.01, 0, 0), giant).radius = 3.0
	check_eq(blast(), ["edge"])


func test_the_locality_measures_from_the_listener() -> void:
	var ears = add(PingListener3D.new(), {position = Vector3(0, 3, 4), radius = 2.0})
	ears.on(
		Ping, func(_p, at): heard.append_array([at.distance_squared, at.distance, at.attenuation])
	)
	Pings.emit(Footstep.new())
	check_near(step(), [25.0, 5.0, 0.5])


func test_a_listener_moved_with_its_parent_after_the_emit_counts() -> void:
	var cart := add_spot(FAR)
	add_ears("rider", Vector3.ZERO, cart)
	check_eq(blast(), [])
	Pings.emit(Blast.new())
	cart.position = Vector3.ZERO
	check_eq(step(), ["rider"])


func test_process_mode_and_visibility_do_not_deafen() -> void:
	var room = add(Node3D.new(), {process_mode = PROCESS_MODE_DISABLED, visible = false})
	add_responder("component", add_ears("sleeper", Vector3.ZERO, room))
	check_eq(blast(), ["sleeper", "component"])


func test_only_an_enabled_listener_in_the_tree_hears() -> void:
	var ears := PingListener3D.new()
	ears.on(Blast, note("guard"))
	check_eq(blast(), [], "not yet added")
	add_child(ears)
	check_eq(blast(), ["guard"])
	ears.enabled = false
	check_eq(blast(), [], "disabled")
	ears.enabled = true
	remove_child(ears)
	check_eq(blast(), [], "removed")
	add_child(ears)
	check_eq(blast(), ["guard"])


func test_a_send_to_a_listener_that_has_never_been_in_the_tree_reaches_nobody() -> void:
	add_hud("hud")
	var unborn := PingGlobalListener.new()
	unborn.on(Ping, note("unborn"))
	var wired: PingGlobalEmitter = add(PingGlobalEmitter.new())
	wired.receivers = [unborn]
	check(not Pings.send(Blast.new(), unborn))
	check(not wired.dispatch(Blast.new()).is_live)
	check_eq(step(), [])
	add_child(unborn)
	Pings.send(Blast.new(), unborn)
	check_eq(take_heard(), ["unborn"])


func test_a_subclass_with_its_own_callbacks_still_registers() -> void:
	add(OwnCallbacks.new(), {position = Vector3(7, 0, 0)}).on(Blast, note("guard"))
	check_eq(blast(), ["guard"])


func test_a_static_listener_is_read_once_and_again_when_reparented() -> void:
	var post = add(PingListener3D.new(), {is_static = true, position = FAR})
	post.on(Blast, note("post"))
	post.position = Vector3.ZERO
	check_eq(blast(), ["post"], "placed after it was added")
	post.position = FAR
	check_eq(blast(), ["post"], "the move is not seen")
	post.reparent(add_spot())
	check_eq(blast(), [])
	post.is_static = false
	step()
	post.position = Vector3.ZERO
	check_eq(blast(), ["post"])


func test_a_static_listener_placed_after_a_send_is_where_it_was_placed() -> void:
	var post = add(PingListener3D.new(), {is_static = true})
	post.on(Blast, note("post"))
	Pings.send(Footstep.new())
	post.position = FAR
	check_eq(blast(), [])


func test_a_sphere_shape_gives_the_radius() -> void:
	var ears := add_ears("guard", Vector3(8, 0, 0))
	ears.radius = 1.0
	var shape = add(
		CollisionShape3D.new(), {shape = with(SphereShape3D.new(), {radius = 3.0})}, ears
	)
	check_eq(ears.radius, 3.0)
	check_eq(blast(), ["guard"])
	shape.shape.radius = 2.0
	check_eq(blast(), [], "resized")
	shape.shape = with(SphereShape3D.new(), {radius = 4.0})
	check_eq(blast(), ["guard"], "replaced")
	expect_error("comes from the shape")
	ears.radius = 9.0
	shape.free()
	check_eq(ears.radius, 1.0)
	check_eq(blast(), [], "freed")


func test_a_shared_sphere_resizes_every_listener_and_a_box_none() -> void:
	var sphere := SphereShape3D.new()
	for index in 40:
		add(CollisionShape3D.new(), {shape = sphere}, add_ears("guard", Vector3(8, 0, 0)))
	var box = with(BoxShape3D.new(), {size = Vector3.ONE * 20})
	add(CollisionShape3D.new(), {shape = box}, add_ears("crate", Vector3(8, 0, 0)))
	check_eq(blast(), [])
	sphere.radius = 3.0
	check_eq(blast().size(), 40)


func test_a_sphere_survives_saving_and_duplicating() -> void:
	var original := PingListener3D.new()
	add(CollisionShape3D.new(), {shape = with(SphereShape3D.new(), {radius = 3.0})}, original)
	var loaded = add(saved_scene(original).instantiate(), {position = Vector3(8, 0, 0)})
	loaded.on(Blast, note("loaded"))
	add(loaded.duplicate()).on(Blast, note("copy"))
	check_eq(blast(), ["loaded", "copy"])


func test_a_listener_is_inert_to_physics_also_from_a_scene() -> void:
	for type in [PingListener3D, PingListener2D]:
		var loaded = add(saved_scene(type.new()).instantiate())
		for ears in [add(type.new()), loaded, add(loaded.duplicate())]:
			check_eq(_physics_of(ears), [0, 0, false, false])


func test_physics_turned_on_survives_a_scene_even_at_godots_defaults() -> void:
	var wanted := {collision_layer = 1, collision_mask = 6, monitoring = true, monitorable = true}
	for type in [PingListener3D, PingListener2D]:
		var loaded = add(saved_scene(with(type.new(), wanted)).instantiate())
		check_eq(_physics_of(loaded), [1, 6, true, true])
		check_eq(_physics_of(add(loaded.duplicate())), [1, 6, true, true])


func test_an_instance_can_turn_physics_off_again() -> void:
	var scene := saved_scene(with(PingListener3D.new(), {collision_layer = 1, monitoring = true}))
	var level := Node3D.new()
	var instance := scene.instantiate(PackedScene.GEN_EDIT_STATE_INSTANCE)
	add(instance, {collision_layer = 0}, level)
	var loaded = add(saved_scene(level).instantiate())
	check_eq(_physics_of(loaded.get_child(0)), [0, 0, true, false])


func test_a_bullets_ray_passes_through_a_listener() -> void:
	var ears := add_ears("guard")
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, ears)
	var ray := PhysicsRayQueryParameters3D.create(Vector3(-5, 0, 0), Vector3(5, 0, 0))
	ray.collide_with_areas = true
	await physics_ticks(2)
	check_eq(ears.get_world_3d().direct_space_state.intersect_ray(ray), {})
	ears.collision_layer = 1
	await physics_ticks(2)
	check_eq(ears.get_world_3d().direct_space_state.intersect_ray(ray).get("collider"), ears)


func test_a_nan_transform_is_skipped_with_one_warning() -> void:
	var broken := add_ears("Broken")
	add_ears("sound")
	broken.set_notify_transform(false)  # Or the physics server has its own complaint.
	broken.position.x = NAN
	expect_warning("Broken")
	for _step in 3:
		check_eq(blast(), ["sound"])
	broken.position.x = 0.0
	check_eq(blast(), ["Broken", "sound"])


func test_a_bad_radius_changes_nothing() -> void:
	expect_error("radius must be 0 or more", 4)
	for type in [PingListener3D, PingListener2D]:
		var ears = add(type.new(), {radius = 2.0})
		ears.radius = -1.0
		ears.radius = NAN
		check_eq(ears.radius, 2.0)


func test_a_ping_stays_in_its_sources_world() -> void:
	var portal = add(SubViewport.new(), {own_world_3d = true})
	add_ears("outside")
	add_ears("mirror", Vector3.ZERO, add(SubViewport.new()))
	add_ears("inside", Vector3.ZERO, portal)
	add_ears("god", FAR, portal).radius = INF
	check_eq(blast(), ["outside", "mirror", "god"])
	check_eq(blast(add_spot(Vector3.ZERO, portal)), ["inside", "god"])
	check_eq(blast(add(Node.new(), {}, portal)), ["inside", "god"], "a source with no place")
	Pings.broadcast(Blast.new())
	check_eq(step(), ["outside", "mirror", "inside", "god"])


func test_a_listener_changes_worlds_with_its_parent_or_its_viewport() -> void:
	var elsewhere := World3D.new()  # Godot logs an error if the viewport's was the last reference.
	var portal = add(SubViewport.new(), {world_3d = elsewhere})
	var traveller := add_spot()
	add_ears("traveller", Vector3.ZERO, traveller)
	check_eq(blast(), ["traveller"])
	traveller.reparent(portal)
	check_eq(blast(), [])
	portal.world_3d = get_viewport().find_world_3d()
	check_eq(blast(), ["traveller"])


func test_a_global_listener_comes_last_with_no_distance() -> void:
	var hud = add(PingGlobalListener.new())
	hud.on(Blast, func(_ping, at): heard.append([at.distance, at.attenuation]))
	add_ears("guard", FAR)
	Pings.emit_at(Blast.new(), FAR)
	check_eq(step(), ["guard", [0.0, 1.0]])


func test_a_global_listener_may_have_members_named_like_a_placed_ones_senses() -> void:
	add(Radio.new()).on(Blast, note("radio"))
	Pings.emit_at(Blast.new(), FAR)
	check_eq(step(), ["radio"])


func test_2d_and_3d_are_separate_worlds() -> void:
	add_ears("3d")
	var flat = add(PingListener2D.new(), {position = Vector2(3, 4), radius = 5.0})
	flat.on(Blast, func(ping, at): heard.append([ping.position_2d, at.distance, at.attenuation]))
	check_eq(blast(), ["3d"])
	Pings.emit_at_2d(Blast.new(), Vector2.ZERO)
	check_eq(step(), [[Vector2.ZERO, 5.0, 0.5]])
	for source in [Node2D.new(), Control.new()]:
		Pings.emit(Blast.new(), add(source, {position = Vector2(3, 4)}))
		check_eq(step(), [[Vector2(3, 4), 0.0, 1.0]])


func test_a_ping_given_a_2d_position_is_heard_in_2d() -> void:
	add_ears("3d")
	add(PingListener2D.new()).on(Blast, note("2d"))
	Pings.emit(with(Blast.new(), {position_2d = Vector2(1, 1)}))
	check_eq(step(), ["2d"])


func test_a_2d_listener_takes_a_circle_and_keeps_to_its_world() -> void:
	var minimap = add(SubViewport.new())
	var ears = add(PingListener2D.new(), {position = Vector2(100, 0)}, minimap)
	add(CollisionShape2D.new(), {shape = with(CircleShape2D.new(), {radius = 95.0})}, ears)
	ears.on(Blast, note("2d"))
	Pings.emit_at_2d(Blast.new(), Vector2.ZERO)
	check_eq(step(), [])
	Pings.emit(Blast.new(), add(Node2D.new(), {}, minimap))
	check_eq(step(), ["2d"])
	minimap.world_2d = get_viewport().world_2d
	Pings.emit_at_2d(Blast.new(), Vector2.ZERO)
	check_eq(step(), ["2d"])


func _physics_of(area: Node) -> Array:
	return [area.collision_layer, area.collision_mask, area.monitoring, area.monitorable]
