extends "../../support/stage.gd"
## Forwards between listener nodes, as the scene changes under them.


func test_a_forward_carries_the_heads_locality_and_names_the_forwarder() -> void:
	var truck := add_ears("truck", Vector3(4, 0, 0))
	var driver := add_ears("driver", FAR)
	var bag := add_ears("bag", FAR)
	truck.forward_to(driver)
	driver.forward_to(bag)
	var kept := []
	for each in [truck, driver, bag, add_ears("walker", Vector3(5, 0, 0))]:
		each.on(Blast, func(_ping, at): kept.append(at))
	check_eq(blast(), ["truck", "driver", "bag", "walker"])
	check_eq(kept.map(func(at): return at.distance), [4.0, 4.0, 4.0, 5.0])
	check_eq(kept.map(func(at): return at.forwarded_by), [null, truck, driver, null])


func test_a_forward_keeps_to_its_types_and_can_be_undone() -> void:
	var truck = add(PingListener3D.new())
	var handle: PingHandle = truck.forward_to(add_ears("driver", FAR), [Footstep])
	Pings.emit(Stomp.new())
	check_eq(blast(), ["driver"])
	handle.remove()
	handle.remove()
	Pings.emit(Stomp.new())
	check_eq(step(), [])


func test_armour_shields_a_passenger_inside_the_blast() -> void:
	var truck = add(PingListener3D.new(), {position = Vector3(1, 0, 0)})
	var armour := add_responder("armour", truck, {default_response = Ping.Response.CONSUME})
	add_ears("driver", Vector3(-1, 0, 0), truck)
	add_ears("walker", Vector3(2, 0, 0))
	truck.forward_below([Blast], true)
	check_eq(blast(), ["armour", "walker"])
	Pings.emit(Footstep.new())
	check_eq(step(), ["driver", "armour", "walker"], "other types are not shielded")
	armour.enabled = false
	check_eq(blast(), ["driver", "walker"])
	armour.enabled = true
	truck.enabled = false
	check_eq(blast(), ["driver", "walker"], "a disabled listener shields nobody")


func test_forward_below_follows_passengers_as_they_board_and_leave() -> void:
	var truck = add(PingListener3D.new())
	truck.forward_below()
	var seats := add_spot(FAR, truck)
	var passenger := add_spot(FAR)
	add_ears("bag", Vector3.ZERO, add_ears("passenger", Vector3.ZERO, passenger))
	check_eq(blast(), [])
	passenger.reparent(seats)
	check_eq(blast(), ["passenger", "bag"])
	passenger.reparent(self)
	check_eq(blast(), [])
	passenger.reparent(seats)
	step()
	passenger.free()
	check_eq(blast(), [])


func test_a_passenger_who_sends_as_he_leaves_is_off_the_truck() -> void:
	var truck = add(PingListener3D.new())
	truck.forward_below()
	var passenger := add_ears("passenger", FAR, truck)
	passenger.tree_exiting.connect(func(): Pings.send(Footstep.new()), CONNECT_ONE_SHOT)
	check_eq(blast(), ["passenger"])
	passenger.reparent(self)
	check_eq(blast(), [])


func test_passengers_come_in_tree_order() -> void:
	var truck = add(PingListener3D.new())
	truck.forward_below()
	var seats := ["a", "b"].map(add_ears.bind(FAR, truck))
	check_eq(blast(), ["a", "b"])
	truck.move_child(seats[1], 0)
	check_eq(blast(), ["b", "a"])


func test_forward_to_a_plain_node_reaches_the_listeners_below_it() -> void:
	var trailer := add_spot(FAR)
	add(PingListener3D.new()).forward_to(trailer)
	check_eq(blast(), [])
	add_ears("cargo", Vector3.ZERO, trailer)
	check_eq(blast(), ["cargo"])


func test_a_forward_can_be_made_before_either_end_is_in_the_tree() -> void:
	var truck := PingListener3D.new()
	var driver = with(PingListener3D.new(), {position = FAR})
	driver.on(Blast, note("driver"))
	truck.forward_to(driver)
	step()
	add_child(truck)
	check_eq(blast(), [])
	add_child(driver)
	check_eq(blast(), ["driver"])


func test_a_team_follows_its_group() -> void:
	add(PingListener3D.new()).forward_to_group(&"squad")
	var medic := add_ears("medic", FAR)
	var scout := add_spot(FAR)
	check_eq(blast(), [])
	medic.add_to_group(&"squad")
	scout.add_to_group(&"squad")
	check_eq(blast(), ["medic"])
	add_ears("scout", Vector3.ZERO, scout)
	check_eq(blast(), ["medic", "scout"])
	medic.remove_from_group(&"squad")
	check_eq(blast(), ["scout"])
	scout.free()
	check_eq(blast(), [])


func test_freeing_either_end_removes_the_forward() -> void:
	var before := baseline()
	var line := ["a", "b", "c"].map(add_ears.bind(FAR))
	line[0].position = Vector3.ZERO
	line[0].forward_to(line[1])
	var handle: PingHandle = line[1].forward_to(line[2])
	step()
	line[1].free()
	handle.remove()
	check_eq(blast(), ["a"])
	check_eq(counts().forwards, before.forwards)


func test_a_forwarder_freed_or_disabled_in_the_pulse_forwards_nothing() -> void:
	for strike in [func(node): node.free(), func(node): node.enabled = false]:
		var truck := add_ears("truck")
		var driver = add(PingListener3D.new(), {position = FAR})
		truck.forward_to(driver)
		driver.forward_to(add_ears("bag", FAR))
		truck.forward_to(add_ears("gunner", FAR))
		truck.on(Blast, func(_ping, _at): strike.call(driver))
		check_eq(blast(), ["truck", "gunner"])
		truck.free()


func test_forwards_cross_between_global_2d_and_3d_listeners() -> void:
	var radio := add_hud("radio")
	var map = add(PingListener2D.new())
	map.on(Blast, note("map"))
	radio.forward_to(map)
	map.forward_to(add_ears("pilot", FAR))
	check_eq(blast(), ["radio", "map", "pilot"])


func test_forwarder_nodes_work_from_a_saved_scene() -> void:
	var truck := PingListener3D.new()
	var convoy := Node3D.new()
	convoy.add_child(truck)
	var to_nodes = add(PingForwarder.new(), {}, truck)
	to_nodes.ping_types.assign([Blast])
	add(PingForwarder.new(), {target = PingForwarder.Target.BELOW}, truck)
	add(PingForwarder.new(), {target = PingForwarder.Target.GROUP, group = &"escort"}, truck)
	add(PingListener3D.new(), {name = "Escort", position = FAR}, convoy).add_to_group(
		"escort", true
	)
	add(PingListener3D.new(), {name = "Driver", position = FAR}, truck)
	to_nodes.nodes.append(add(PingListener3D.new(), {name = "Trailer", position = FAR}, convoy))
	if OS.has_feature("template"):
		# It knows no script's defaults, so it packs empty arrays, and all as one, whatever their type.
		expect_error("Cannot assign contents", 2)
	convoy = add(saved_scene(convoy).instantiate())
	for label in ["Escort", "Driver", "Trailer"]:
		convoy.find_child(label).on(Ping, note(label))
	check_eq(blast(), ["Trailer", "Driver", "Escort"])
	Pings.emit(Footstep.new())
	check_eq(step(), ["Driver", "Escort"])
	convoy.reparent(add_spot())
	check_eq(blast(), ["Trailer", "Driver", "Escort"])


func test_a_forwarder_node_changes_at_run_time() -> void:
	var truck = add(PingListener3D.new())
	add_ears("driver", FAR, truck)
	var trailers := ["a", "b"].map(add_ears.bind(FAR))
	var forwarder: PingForwarder = add(PingForwarder.new(), {}, truck)
	forwarder.nodes = [trailers[1], trailers[0]]
	check_eq(blast(), ["b", "a"])
	trailers[1].free()
	check_eq(blast(), ["a"])
	forwarder.enabled = false
	check_eq(blast(), [])
	forwarder.enabled = true
	check_eq(blast(), ["a"])
	forwarder.target = PingForwarder.Target.BELOW
	check_eq(blast(), ["driver"])
	forwarder.free()
	check_eq(blast(), [])


func test_reparenting_keeps_the_order_of_forwards() -> void:
	var truck = add(PingListener3D.new())
	add_ears("driver", FAR, truck)
	add(PingForwarder.new(), {target = PingForwarder.Target.BELOW}, truck)
	truck.forward_to(add_ears("trailer", FAR))
	check_eq(blast(), ["driver", "trailer"])
	truck.reparent(add_spot())
	check_eq(blast(), ["driver", "trailer"])


func test_a_bad_forward_is_refused_with_its_cause() -> void:
	var truck := add_ears("truck")
	expect_error("other must be a listener")
	check_eq(truck.forward_to(null), null)
	expect_error("other is truck itself")
	check_eq(truck.forward_to(truck), null)
	expect_error("each of types must be Ping", 2)
	check_eq([truck.forward_below(["Blast"]), truck.forward_below([PingLocality])], [null, null])
	expect_error("group must not be empty")
	check_eq(truck.forward_to_group(&""), null)
	check_eq(counts().forwards, 0)


func test_a_chain_10000_deep() -> void:
	var last = add(PingListener3D.new())
	var handler := func(_ping, _locality, index): heard.append(index)
	for index in 10_000:
		var next = add(PingListener3D.new(), {position = FAR})
		next.on(Blast, handler.bind(index))
		last.forward_to(next)
		last = next
	check(blast() == range(10_000), "each gets it once and in order")


func test_a_team_of_300_who_all_forward_to_each_other() -> void:
	var names := range(300).map(func(index): return str(index))
	for member in names.map(add_ears.bind(FAR)):
		member.add_to_group(&"team")
		member.forward_to_group(&"team")
	get_child(0).position = Vector3.ZERO
	check_eq(blast(), names)
