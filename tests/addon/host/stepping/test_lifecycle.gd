extends "../../support/stage.gd"
## Nodes that come, move and go, at every awkward moment.


class Level:
	extends Node3D

	func listen(hud: PingGlobalListener, calls: Array, number: int) -> void:
		var ears := PingListener3D.new()
		add_child(ears)
		ears.on(Ping, func(_ping, _locality): calls.append(number))
		ears.forward_to(hud)
		hud.on(Ping, func(_ping, _locality): calls.append(number if is_inside_tree() else -1))
		hud.on(Ping, func(_ping, _locality): calls.append(number), {owner = self})


class Dog:
	extends RefCounted

	var barks: Array

	func hear(_ping: Ping, _locality: PingLocality) -> void:
		barks.append("dog")


func test_ten_barrels_set_each_other_off() -> void:
	for index in 10:
		var barrel = add(PingListener3D.new(), {position = Vector3(4 * index + 4, 0, 0)})
		barrel.on(Blast, _explode.bind(barrel, index))
	Pings.auto_step = true
	Pings.emit(Blast.new())
	await physics_ticks(15)
	check_eq(heard, range(10))
	check_eq(get_child_count(), 10, "the craters")


func test_a_hundred_scene_swaps_leave_nothing_behind() -> void:
	var hud = add(PingGlobalListener.new())
	var before := baseline()
	var tree := get_tree()
	var runner := tree.current_scene
	tree.current_scene = null
	var calls := []
	for number in 100:
		var level := Level.new()
		tree.change_scene_to_node(level)
		await tree.scene_changed
		calls.clear()
		level.listen(hud, calls, number)
		Pings.emit(endless(), level)
		step()
		# The last level's ping ends before it can pulse again.
		check_eq(calls, [number, number, number])
	tree.unload_current_scene()
	tree.current_scene = runner
	step()
	check_eq(counts(), before)


func test_a_grenade_that_freed_itself_still_goes_off() -> void:
	var grenade := add_spot(Vector3(2, 0, 0))
	add(PingListener3D.new()).on(Blast, func(ping, _at): heard.append([ping.position, ping.source]))
	var ping := Pings.emit(with(Blast.new(), {delay = 1.0, follows_source = true}), grenade)
	check_eq(ping.source, grenade)
	grenade.free()
	check_eq(step(), [])
	check_eq(step(1.0), [[Vector3(2, 0, 0), null]])


func test_an_endless_ping_ends_with_its_source_after_one_pulse() -> void:
	add_ears("guard")
	var radio := add_spot()
	var ping := Pings.emit(endless(), radio)
	var finite := Pings.emit(with(Blast.new(), {duration = 0.35}), radio)
	radio.free()
	check_eq(step(), ["guard", "guard"])
	check_eq(step(), ["guard"])
	check_eq([ping.is_live, finite.is_live], [false, true])


func test_a_source_out_of_the_tree_at_a_step_ends_its_endless_ping() -> void:
	var radio := add_spot()
	var ping := Pings.emit(endless(), radio)
	step()
	radio.reparent(add_spot())
	step()
	check(ping.is_live, "reparenting loses nothing")
	radio.get_parent().remove_child(radio)
	step()
	check(not ping.is_live)
	radio.free()


func test_a_source_that_is_no_node_ends_its_endless_ping_when_freed() -> void:
	var before := baseline()
	var quest := RefCounted.new()
	var ping := Pings.broadcast(endless(), quest)
	step()
	check(ping.is_live)
	quest = null
	step()
	check_eq([ping.is_live, ping.source], [false, null])
	check_eq(counts(), before)


func test_a_source_that_sends_as_it_leaves_is_still_seen_to_go() -> void:
	var before := baseline()
	var radio := add_spot()
	var ping := Pings.emit(with(endless(), {follows_source = true}), radio)
	step()
	radio.tree_exiting.connect(func(): Pings.send(Footstep.new()))
	radio.free()
	step()
	check(not ping.is_live)
	check_eq(counts(), before)


func test_a_node_can_emit_as_it_leaves_the_tree() -> void:
	add_ears("guard", FAR)
	var victim := add_spot(FAR)
	victim.tree_exiting.connect(func(): Pings.emit(Blast.new(), victim))
	victim.free()
	check_eq(step(), ["guard"])


func test_reparenting_keeps_acknowledgements() -> void:
	var ears := add_ears("bare", Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	var once := add_responder("once", ears, {default_response = Ping.Response.ACKNOWLEDGE})
	add_responder("always", ears)
	var ping := Pings.emit(endless())
	check_eq(step(), ["bare", "once", "always"])
	ears.reparent(add_spot())
	check_eq(step(), ["always"])
	var shelf := ears.get_parent()
	remove_child(shelf)
	check_eq(step(), [])
	add_child(shelf)
	once.reparent(add(PingListener3D.new()))
	check_eq(step(), ["always"])
	check_eq(ping.acknowledgements[1].responder, once)


func test_reparenting_keeps_the_order_of_listeners_and_responders() -> void:
	var first = add(PingListener3D.new())
	add_responder("node", first)
	first.on(Blast, note("bare"))
	add_ears("second")
	check_eq(blast(), ["node", "bare", "second"])
	first.reparent(add_spot())
	check_eq(blast(), ["node", "bare", "second"])


func test_a_listener_reparented_in_the_middle_of_a_pulse_gets_it() -> void:
	var first := add_ears("first")
	var second := add_ears("second")
	add_responder("component", second)
	first.on(Blast, func(_ping, _at): second.reparent(first))
	check_eq(blast(), ["first", "second", "component"])


func test_freeing_disabling_and_removing_act_in_the_middle_of_a_pulse() -> void:
	var killer = add(PingListener3D.new())
	var victims := ["freed", "disabled", "removed"].map(add_ears)
	var host = add(PingListener3D.new())
	var parts := ["freed part", "disabled part"].map(add_responder.bind(host))
	var handle: PingHandle = host.on(Blast, note("removed handler"))
	add_ears("survivor")
	var strike := func(_ping, _locality):
		victims[0].free()
		victims[1].enabled = false
		remove_child(victims[2])
		parts[0].free()
		parts[1].enabled = false
		handle.remove()
	killer.on(Blast, strike)
	check_eq(blast(), ["survivor"])
	victims[2].free()
	handle.remove()


func test_a_bare_handler_can_free_its_own_listener() -> void:
	var before := baseline()
	var mine = add(PingListener3D.new())
	var go_off := func(_ping, _locality):
		mine.free()
		return Ping.Response.CONSUME
	mine.on(Blast, go_off)
	mine.on(Blast, note("too late"))
	var guard := add_ears("guard")
	check_eq(blast(), ["guard"])
	guard.free()
	check_eq(counts(), before)


func test_a_newcomer_never_gets_the_pulse_of_the_listener_it_replaces() -> void:
	var first = add(PingListener3D.new())
	var old := add_ears("old")
	var swap := func(_ping, _locality):
		old.free()
		Pings.get_stats()
		add_ears("new")
		Pings.send(Footstep.new())
	var handle: PingHandle = first.on(Blast, swap)
	check_eq(blast(), [])
	handle.remove()
	check_eq(blast(), ["new"])


func test_queue_free_counts_when_the_node_leaves_the_tree() -> void:
	var guard := add_spot()
	add_ears("child", Vector3.ZERO, guard)
	add_ears("own").queue_free()
	guard.queue_free()
	check_eq(blast(), ["child", "own"])
	await physics_ticks(1)
	check_eq(blast(), [])


func test_a_source_freed_in_the_middle_of_a_pulse_reads_as_null() -> void:
	var grenade := add_spot()
	var ears = add(PingListener3D.new())
	ears.on(Blast, func(ping, _at): ping.source.free())
	ears.on(Blast, func(ping, _at): heard.append(ping.source))
	check_eq(blast(grenade), [null])


func test_a_handler_goes_with_the_object_of_its_method() -> void:
	var ears = add(PingListener3D.new())
	var before := baseline()
	var dog := Dog.new()
	dog.barks = []
	ears.on(Blast, dog.hear)
	blast()
	check_eq(dog.barks, ["dog"])
	dog = null
	blast()
	check_eq(counts(), before)


func test_an_owner_freed_in_the_middle_of_a_pulse_takes_its_handler() -> void:
	var ears = add(PingListener3D.new())
	var menu := add_spot()
	ears.on(Blast, func(_ping, _at): menu.free())
	ears.on(Blast, note("stale"), {owner = menu})
	ears.on(Blast, note("last"))
	check_eq(blast(), ["last"])


func test_nodes_freed_outside_the_tree_leave_nothing_behind() -> void:
	var before := baseline()
	var never_added := PingListener3D.new()
	never_added.on(Blast, note("never"))
	never_added.forward_below()
	var pooled := add_spot()
	add_responder("part", add_ears("pooled", Vector3.ZERO, pooled))
	blast(pooled)
	remove_child(pooled)
	step()
	pooled.free()
	never_added.free()
	check_eq(blast(), [])
	check_eq(counts(), before)


func test_a_pause_loses_no_pulse_and_makes_no_burst() -> void:
	var times := []
	add(PingListener3D.new()).on(Blast, func(ping, _at): times.append(ping.age))
	Pings.auto_step = true
	for time_scale in [1.0, 0.5]:
		Engine.time_scale = time_scale
		await physics_ticks(2)
		times.clear()
		var ping := Pings.emit(with(Blast.new(), {duration = 2.0, interval = 0.25}))
		await physics_ticks(40)
		get_tree().paused = true
		var paused_at := Pings.time
		await physics_ticks(600)
		Pings.step(1.0)
		check_eq(Pings.time, paused_at)
		get_tree().paused = false
		await ping.ended
		check_near(times, [0.0, 0.25, 0.5, 0.75, 1.0, 1.25, 1.5, 1.75])


func test_a_ping_emitted_while_paused_waits_for_the_game() -> void:
	add_ears("guard").process_mode = PROCESS_MODE_ALWAYS
	Pings.auto_step = true
	get_tree().paused = true
	Pings.emit(Blast.new())
	await physics_ticks(3)
	check_eq(heard, [])
	get_tree().paused = false
	await physics_ticks(1)
	check_eq(heard, ["guard"])


func test_nothing_steps_by_itself_without_auto_step() -> void:
	add_ears("guard")
	var before := Pings.time
	Pings.emit(Blast.new())
	await physics_ticks(3)
	check_eq([heard, Pings.time], [[], before])


func _explode(_ping: Ping, _locality: PingLocality, barrel: Node3D, index: int) -> void:
	heard.append(index)
	Pings.emit(Blast.new(), barrel)
	barrel.queue_free()
	add(PingListener3D.new(), {position = barrel.position}).on(Footstep, note("crater"))
