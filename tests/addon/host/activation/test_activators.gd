extends "../../support/camp.gd"

const AiMode := PingActivator3D.AiMode


func watch(activator: Node) -> Node:
	activator.activated.connect(calls.append.bind("activated"))
	activator.deactivated.connect(calls.append.bind("deactivated"))
	activator.ai_changed.connect(func(active): calls.append("AI %s" % active))
	return activator


func test_each_ai_mode_is_told_of_every_activation() -> void:
	var expected := {
		AiMode.NEVER: [[], ["activated"], ["deactivated"]],
		AiMode.ALWAYS: [["AI true"], ["activated"], ["deactivated"]],
		AiMode.VISIBLE_OR_IN_RANGE: [[], ["activated", "AI true"], ["deactivated", "AI false"]],
	}
	add_observer()
	for mode in expected:
		var guard := add_sleeper(FAR, {ai_mode = mode})
		watch(guard.get_node("Activator"))
		add(PingComponent.new(), {slot_0 = Condition.IN_RANGE, ignores_ai = 1}, guard)
		var told := []
		for place in [FAR, Vector3.ZERO, FAR]:
			guard.position = place
			told.append(tick())
		check_eq(told, expected[mode])
		guard.free()


func test_it_switches_its_parent_and_gives_back_the_mode_that_it_had() -> void:
	var guard := add_sleeper(FAR)
	guard.process_mode = PROCESS_MODE_ALWAYS
	var observer := add_observer()
	step()
	check_eq(guard.process_mode, PROCESS_MODE_DISABLED)
	observer.position = FAR
	step()
	check_eq(guard.process_mode, PROCESS_MODE_ALWAYS)
	observer.enabled = false
	step()
	check_eq(guard.process_mode, PROCESS_MODE_DISABLED)
	guard.get_node("Activator").switches_parent = false
	check_eq(guard.process_mode, PROCESS_MODE_ALWAYS)


func test_a_parent_that_loses_its_activator_runs_again() -> void:
	var guard := add_sleeper(FAR)
	var other := add_spot(FAR)
	var activator := guard.get_node("Activator")
	step()
	activator.reparent(other)
	step()
	check_eq([guard.can_process(), other.can_process()], [true, false])
	activator.free()
	check(other.can_process())


func test_the_copy_of_a_sleeper_can_wake() -> void:
	var guard := add_sleeper(FAR)
	step()
	var twin: Node3D = add(guard.duplicate(), {position = Vector3.ZERO})
	add_observer()
	step()
	check_eq([guard.can_process(), twin.can_process()], [false, true])


func test_a_mode_that_the_game_sets_during_sleep_stands() -> void:
	var guard := add_sleeper()
	step()
	guard.process_mode = PROCESS_MODE_WHEN_PAUSED
	add_observer()
	step()
	check_eq(guard.process_mode, PROCESS_MODE_WHEN_PAUSED)


func test_a_gunshot_wakes_a_sleeper_for_a_while_and_he_gets_it() -> void:
	var guard := add_sleeper()
	var activator: PingActivator3D = guard.get_node("Activator")
	var ears: PingListener3D = add(PingListener3D.new(), {}, guard)
	ears.on(Blast, func(_ping, _locality): heard.append(guard.can_process()), {wakes_for = 1.0})
	add_part("legs", guard, {slot_0 = Condition.IN_RANGE})
	step()
	check_eq(blast(), [true])
	check_eq(take_calls(), ["legs wakes", "legs AI on", "legs 0"])
	check_eq(activator.reason, Reason.PING)
	check_eq(tick(0.75), ["legs 0"])
	check_eq(
		activator.why().split("\n"),
		[
			"Guard is awake: a ping woke it.",
			"It is not visible, out of range, woken by blast.gd for 0.2 s more.",
			"AI, VISIBLE_OR_IN_RANGE: active",
			"legs slot 0, IN_RANGE, needs AI: votes yes",
		]
	)
	check_eq(tick(0.25), ["legs sleeps", "legs AI off"])


func test_a_sleeper_hears_without_waking_unless_its_responder_says_so() -> void:
	var guard := add_sleeper()
	var responder := add_responder("ears", add(PingListener3D.new(), {}, guard))
	check_eq(blast(), ["ears"])
	check(not guard.can_process())
	responder.wakes_for = 2.0
	blast()
	check(guard.can_process())


func test_a_region_moves_once_a_second_but_at_once_after_a_teleport() -> void:
	var activator := add_sleeper(Vector3(15, 0, 0)).get_node("Activator")
	var observer := add_observer()
	step()
	observer.position.x = 6
	step(0.5)
	check(not activator.active)
	step(0.5)
	check_eq(activator.reason, Reason.IN_RANGE)
	observer.position.x = 0
	observer.teleported()
	step(0.01)
	check(not activator.active)


func test_walking_along_the_edge_does_not_flicker() -> void:
	var guard := add_sleeper()
	watch(guard.get_node("Activator"))
	add_observer()
	for index in 20:
		guard.position.x = 9.5 + index % 2
		step()
	check_eq(calls, ["activated", "AI true"])


func test_any_observer_of_the_same_world_keeps_it_awake() -> void:
	var activator := add_sleeper().get_node("Activator")
	add(PingObserver3D.new(), {}, add(SubViewport.new(), {own_world_3d = true}))
	add(PingObserver2D.new())
	step()
	check(not activator.active)
	var observers := [add_observer(), add_observer()]
	for expected in [true, true, false]:
		step()
		check_eq(activator.active, expected)
		if observers:
			observers.pop_back().free()


func test_reparenting_an_object_or_an_observer_fires_no_signal() -> void:
	var guard := add_sleeper()
	var observer := add_observer()
	watch(guard.get_node("Activator"))
	add_part("legs", guard, {slot_0 = Condition.IN_RANGE})
	tick()
	guard.position.x = 11  # Awake only because it was in range before.
	guard.reparent(add_spot())
	observer.reparent(add_spot())
	check_eq(tick(), ["legs 0"])


func test_a_pooled_object_is_judged_afresh_when_it_returns() -> void:
	var guard := add_sleeper()
	var activator := watch(guard.get_node("Activator"))
	add_observer()
	tick()
	remove_child(guard)
	tick()
	check("not in the tree" in activator.why())
	add(guard, {position = FAR})
	check_eq(tick(), ["deactivated", "AI false"])
	check(not guard.can_process())


func test_an_object_that_another_frees_on_waking_is_told_nothing() -> void:
	var first := add_sleeper()
	var second := add_sleeper()
	watch(second.get_node("Activator"))
	add_part("legs", second, {slot_0 = Condition.IN_RANGE})
	first.get_node("Activator").activated.connect(func(): second.free())
	add_observer()
	check_eq(tick(), [])
	check_eq(Pings.get_stats().activators, 1)


func test_a_static_activator_is_where_it_was_placed() -> void:
	var guard := add_sleeper(Vector3.ZERO, {is_static = true})
	guard.position = FAR
	add_observer(FAR)
	step()
	guard.position = Vector3.ZERO
	step()
	check(guard.can_process())
	guard.get_node("Activator").is_static = false
	step()
	check(not guard.can_process())


func test_in_2d_the_defaults_suit_pixels() -> void:
	var guard: Node2D = add(Node2D.new(), {position = Vector2(0, 1100)})
	var activator := watch(add(PingActivator2D.new(), {}, guard))
	add(PingObserver2D.new(), {position = Vector2(20, 20)})  # It snaps to the origin.
	var told := []
	for y in [1010, 990, 1100, 1120]:
		guard.position.y = y
		told.append(tick())
	check_eq(told, [[], ["activated", "AI true"], [], ["deactivated", "AI false"]])
	check(activator.why().contains("asleep") and not guard.can_process())


func test_bad_settings_change_nothing() -> void:
	var activator := add_sleeper().get_node("Activator")
	var observer := add_observer()
	expect_error("ai_mode must be from 0 to 2")
	activator.set("ai_mode", 3)
	expect_error("radius must be 0 or more")
	observer.radius = NAN
	expect_error("active is read-only")
	activator.active = false
	step()
	check(activator.active and activator.ai_active)
