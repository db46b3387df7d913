extends "../../support/camp.gd"
## A game's pool and an activator both use the process mode. The observer stays at the origin.

const AWAKE := ["legs early", "legs 0"]


func before_each() -> void:
	super()
	add_observer()


func add_enemy(at: Vector3, mode := PROCESS_MODE_INHERIT, parent: Node = self) -> Node3D:
	var enemy: Node3D = add(CharacterBody3D.new(), {position = at, process_mode = mode}, parent)
	add(PingActivator3D.new(), {name = "Activator"}, enemy)
	add_part("legs", enemy, {slot_0 = Condition.IN_RANGE, pre_physics = 1})
	step()
	return enemy


func put_away(enemy: Node, hides := true) -> void:
	enemy.process_mode = PROCESS_MODE_DISABLED
	enemy.visible = not hides


func take_out(enemy: Node, mode := PROCESS_MODE_INHERIT) -> void:
	enemy.process_mode = mode
	enemy.show()


## Moves it and steps. Returns whether it runs, and is in physics.
func runs_at(enemy: Node3D, at: Vector3) -> bool:
	enemy.position = at
	step()
	check_eq(PhysicsServer3D.body_get_space(enemy.get_rid()).is_valid(), enemy.can_process())
	return enemy.can_process()


func ticks() -> Array:
	take_calls()
	return tick()


func test_pooled_awake_or_asleep_it_stays_off_until_it_is_taken_out() -> void:
	for mode in [PROCESS_MODE_INHERIT, PROCESS_MODE_ALWAYS]:
		for pooled_at in [Vector3.ZERO, FAR]:
			for taken_out_at in [Vector3.ZERO, FAR]:
				var enemy := add_enemy(pooled_at, mode)
				put_away(enemy)
				for place in [Vector3.ZERO, FAR, taken_out_at]:
					check(not runs_at(enemy, place))
					check_eq(ticks(), [])
				check("stays off" in enemy.get_node("Activator").why())
				take_out(enemy, mode)
				check_eq(runs_at(enemy, taken_out_at), taken_out_at == Vector3.ZERO)
				check(runs_at(enemy, Vector3.ZERO))
				check_eq([enemy.process_mode, ticks(), enemy.get_meta_list()], [mode, AWAKE, []])
				enemy.free()


func test_without_hiding() -> void:
	var awake := add_enemy(Vector3.ZERO)
	var asleep := add_enemy(FAR)
	asleep.process_mode = PROCESS_MODE_PAUSABLE
	for enemy in [awake, asleep]:
		put_away(enemy, false)
		check(not runs_at(enemy, FAR) and not runs_at(enemy, Vector3.ZERO))
	check_eq(ticks(), [])
	runs_at(asleep, FAR)
	take_out(asleep)
	check(not runs_at(asleep, FAR) and runs_at(asleep, Vector3.ZERO))


func test_taken_out_near_the_player_it_is_never_stopped() -> void:
	var enemy := add_enemy(FAR)
	put_away(enemy)
	step()
	take_out(enemy)
	enemy.position = Vector3.ZERO
	check(enemy.can_process())
	enemy.get_node("Activator").activated.connect(func(): heard.append(enemy.can_process()))
	check_eq(step(), [true])


func test_taken_out_and_put_back_within_one_sleep() -> void:
	var enemy := add_enemy(FAR)
	take_out(enemy)
	put_away(enemy, false)
	check(not runs_at(enemy, Vector3.ZERO))


func test_a_mode_that_overrules_sleep_lasts_for_that_sleep() -> void:
	var enemy := add_enemy(FAR)
	enemy.process_mode = PROCESS_MODE_ALWAYS
	check(runs_at(enemy, FAR) and runs_at(enemy, Vector3.ZERO) and not runs_at(enemy, FAR))
	enemy.process_mode = PROCESS_MODE_WHEN_PAUSED
	enemy.position = Vector3.ZERO
	step()
	put_away(enemy)
	enemy.position = FAR
	step()
	take_out(enemy, PROCESS_MODE_WHEN_PAUSED)
	step()
	check_eq(enemy.process_mode, PROCESS_MODE_DISABLED)
	enemy.position = Vector3.ZERO
	step()
	check_eq([enemy.process_mode, ticks()], [PROCESS_MODE_WHEN_PAUSED, AWAKE])


func test_a_disabled_ancestor_is_a_pool_but_a_sleeping_one_is_not() -> void:
	var pool: Node = add(Node.new(), {process_mode = PROCESS_MODE_DISABLED})
	var enemy := add_enemy(FAR)
	enemy.reparent(pool)
	check_eq([ticks(), runs_at(enemy, Vector3.ZERO), ticks()], [[], false, []])
	pool.process_mode = PROCESS_MODE_INHERIT
	check_eq([runs_at(enemy, Vector3.ZERO), ticks()], [true, AWAKE])
	enemy.reparent(add_sleeper(FAR))
	step()
	check_eq([enemy.can_process(), ticks()], [false, AWAKE])


func test_a_pool_outside_the_tree() -> void:
	var enemy := add_enemy(FAR)
	remove_child(enemy)
	put_away(enemy)
	add_child(enemy)
	check(not runs_at(enemy, Vector3.ZERO) and not runs_at(enemy, FAR))
	remove_child(enemy)
	take_out(enemy)
	add_child(enemy)
	check(not runs_at(enemy, FAR) and runs_at(enemy, Vector3.ZERO))


func test_a_pooled_enemy_stays_off_without_its_activator() -> void:
	var enemy := add_enemy(FAR)
	put_away(enemy)
	enemy.get_node("Activator").free()
	check_eq([enemy.can_process(), enemy.get_meta_list()], [false, []])


func test_copies_and_scenes_of_a_sleeper_can_wake_or_be_pooled() -> void:
	var enemy := add_enemy(FAR, PROCESS_MODE_ALWAYS)
	var copies := [enemy.duplicate(), enemy.duplicate()]
	var scene := saved_scene(enemy)
	copies += [scene.instantiate(), scene.instantiate()]
	for index in copies.size():
		if index % 2:
			put_away(copies[index])
		add_child(copies[index])
	check_eq(copies.map(runs_at.bind(Vector3.ZERO)), [true, false, true, false])
	check_eq(copies[2].process_mode, PROCESS_MODE_ALWAYS)


func test_hiding_alone_is_no_pool_for_long() -> void:
	var ambusher := add_enemy(Vector3.ZERO)
	ambusher.hide()
	check(not runs_at(ambusher, FAR) and runs_at(ambusher, Vector3.ZERO))
	var culled := add_enemy(Vector3.ZERO)
	culled.get_node("Activator").activated.connect(culled.show)
	culled.get_node("Activator").deactivated.connect(culled.hide)
	check(not runs_at(culled, FAR) and runs_at(culled, Vector3.ZERO))
	var fogged := add_enemy(FAR)
	fogged.hide()
	runs_at(fogged, Vector3.ZERO)
	fogged.show()
	check(fogged.can_process())


func test_an_enemy_that_pools_itself_gets_no_further_slot() -> void:
	var enemy := add_enemy(Vector3.ZERO)
	enemy.get_node("legs").slot_1 = Condition.ALWAYS
	enemy.get_node("legs").on_update = put_away.bind(enemy)
	check_eq(ticks(), AWAKE)


func test_a_game_that_does_its_own_switching_is_ticked_regardless() -> void:
	var enemy := add_enemy(Vector3.ZERO, PROCESS_MODE_DISABLED)
	enemy.get_node("Activator").switches_parent = false
	check_eq(ticks(), AWAKE)


func test_a_parent_with_two_activators_wakes() -> void:
	var enemy := add_enemy(Vector3.ZERO)
	add(PingActivator3D.new(), {}, enemy)
	check(not runs_at(enemy, FAR) and runs_at(enemy, Vector3.ZERO))


func test_in_2d() -> void:
	var enemy: Node2D = add(Node2D.new())
	add(PingActivator2D.new(), {}, enemy)
	step()
	put_away(enemy)
	var observer = add(PingObserver2D.new())
	step()
	check(not enemy.can_process())
	observer.enabled = false
	take_out(enemy)
	step()
	check(not enemy.can_process())
	observer.enabled = true
	step()
	check(enemy.can_process())
