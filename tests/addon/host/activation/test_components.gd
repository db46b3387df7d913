extends "../../support/camp.gd"


func test_a_component_is_spawned_by_the_name_of_its_script_or_scene() -> void:
	Pings.register_component(&"legs", Part)
	Pings.register_component(&"arms", saved_scene(with(Part.new(), {slot_2 = Condition.ALWAYS})))
	var guard := add_spot()
	var legs := Pings.spawn_component(&"legs", guard)
	var arms := Pings.spawn_component(&"arms", guard)
	check_eq(guard.get_children(), [legs, arms])
	step()
	check_eq(arms.calls, ["arms wakes", "arms AI on", "arms 2"])
	expect_error('no component has the name "leg"; the known ones: arms, legs')
	check_eq(Pings.spawn_component(&"leg", guard), null)


func test_bad_registrations_are_refused() -> void:
	expect_error("type must be a script that extends PingComponent", 3)
	for type in [Blast, null, "brain.txt"]:
		Pings.register_component(&"bad", type)
	Pings.register_component(&"twice", Part)
	Pings.register_component(&"twice", Part)
	expect_error('"twice" is taken')
	Pings.register_component(&"twice", PingResponder)
	expect_error("parent must be a Node")
	Pings.spawn_component(&"twice", null)
	Pings.register_component(&"rock", saved_scene(Node3D.new()))
	expect_error("is not a PingComponent")
	check_eq(Pings.spawn_component(&"rock", self), null)


func test_only_the_slots_that_vote_are_ticked() -> void:
	var guard := add_sleeper(Vector3(50, 0, 0))
	var rules := {
		slot_0 = Condition.IN_RANGE,
		slot_1 = Condition.VISIBLE,
		slot_2 = Condition.VISIBLE_OR_IN_RANGE,
		slot_3 = Condition.VISIBLE_AND_IN_RANGE,
	}
	var legs := add_part("legs", guard, rules)
	add_observer()
	check_eq(tick(), [])
	guard.position.x = 5
	check_eq(tick(), ["legs wakes", "legs AI on", "legs 0", "legs 2"])
	check(legs.is_active() and legs.is_ai_active())
	guard.position.x = 50
	check_eq(tick(), ["legs sleeps", "legs AI off"])
	check_eq(tick(), [])


func test_a_slot_that_ignores_the_ai_keeps_its_object_awake() -> void:
	var guard := add_sleeper(FAR)
	var rules := add_part("rules", guard, {slot_0 = Condition.ALWAYS})
	add_part("hat", guard)
	check_eq(tick(), [])
	rules.set_update(3, Condition.ALWAYS, false)
	check_eq(tick(), ["rules wakes", "hat wakes", "rules 3"])
	check_eq(guard.get_node("Activator").reason, Reason.ALWAYS)


func test_bad_rules_change_nothing() -> void:
	var legs := add_part("legs", self, {slot_1 = Condition.ALWAYS})
	expect_error("slot must be from 0 to 3")
	legs.set_update(4, Condition.ALWAYS)
	for field in ["slot_1", "ignores_ai", "pre_physics"]:
		expect_error(field + " must be from")
		legs.set(field, 99)
	check_eq(tick(), ["legs wakes", "legs AI on", "legs 1"])


func test_pre_physics_follows_its_own_rule() -> void:
	var guard := add_sleeper(FAR)
	add_part("always", guard, {pre_physics = PingComponent.PrePhysics.ALWAYS})
	add_part("with_ai", guard, {pre_physics = PingComponent.PrePhysics.WHEN_AI_ACTIVE})
	add_part("never", guard)
	tick()
	check_eq(tick(), ["always early"])
	add_observer(FAR)
	tick()
	check_eq(tick(), ["always early", "with_ai early"])


func test_a_push_in_pre_physics_moves_a_body_in_that_tick() -> void:
	var pusher := GDScript.new()
	pusher.source_code = """extends PingComponent
var calls: Array
func _pre_physics_process(_delta):
	calls.append("early at %.1f" % get_parent().position.x)
	get_parent().linear_velocity.x = 60
func _physics_process(_delta):
	calls.append("physics")
func _update_slot(_slot, _delta):
	calls.append("update")
"""
	pusher.reload()
	var ball: RigidBody3D = add(RigidBody3D.new(), {gravity_scale = 0})
	add(CollisionShape3D.new(), {shape = SphereShape3D.new()}, ball)
	var rules := {calls = calls, slot_0 = Condition.ALWAYS, pre_physics = 1}
	add(pusher.new(), rules, ball)
	Pings.auto_step = true
	await physics_ticks(1)
	calls.clear()
	await physics_ticks(2)
	check_eq(calls, ["early at 0.0", "physics", "update", "early at 1.0", "physics", "update"])
	calls.clear()
	get_tree().paused = true
	await physics_ticks(2)
	check_eq(calls, [])


func test_a_sleeping_object_costs_no_script_call() -> void:
	var ticker := GDScript.new()
	ticker.source_code = """extends Node
var calls: Array
func _process(_delta): calls.append("process")
func _physics_process(_delta): calls.append("physics")
"""
	ticker.reload()
	var guard := add_sleeper(FAR)
	add(ticker.new(), {calls = calls}, guard)
	add_part("legs", guard, {slot_0 = Condition.IN_RANGE, pre_physics = 2})
	var observer := add_observer()
	Pings.auto_step = true
	await physics_ticks(1)
	calls.clear()
	await physics_ticks(5)
	check_eq(calls, [])
	observer.position = FAR
	await physics_ticks(3)
	for expected in ["process", "physics", "legs 0", "legs early"]:
		check(expected in calls, expected)


func test_a_component_that_is_freed_or_removed_in_an_update_misses_its_turn() -> void:
	var first := add_part("first", self, {slot_0 = Condition.ALWAYS})
	var freed := add_part("freed", self, {slot_0 = Condition.ALWAYS})
	var removed := add_part("removed", self, {slot_0 = Condition.ALWAYS})
	var quitter := add_part("quitter", self, {slot_0 = Condition.ALWAYS, slot_1 = 1})
	tick()
	first.on_update = func():
		freed.free()
		remove_child(removed)
		add_part("new", self, {slot_0 = Condition.ALWAYS})
	quitter.on_update = remove_child.bind(quitter)
	check_eq(tick(), ["first 0", "quitter 0"])
	first.on_update = Callable()
	quitter.free()
	var expected := ["removed sleeps", "removed AI off", "new wakes", "new AI on"]
	check_eq(tick(), expected + ["first 0", "new 0"])
	removed.free()


func test_a_failing_update_costs_the_others_nothing() -> void:
	var clumsy := add_part("clumsy", self, {slot_0 = Condition.ALWAYS})
	add_part("next", self, {slot_0 = Condition.ALWAYS})
	tick()
	clumsy.on_update = func(): [].front().call("fall")
	expect_error("Can't take value from empty array")
	expect_error("Nonexistent function")
	check_eq(tick(), ["clumsy 0", "next 0"])


func test_a_component_follows_the_object_that_it_is_moved_to() -> void:
	var near := add_sleeper()
	var far := add_sleeper(FAR)
	add_observer()
	var holster := add_spot(Vector3.ZERO, near)
	add_part("gun", holster, {slot_0 = Condition.IN_RANGE})
	tick()
	holster.reparent(far, false)
	check_eq(tick(), ["gun sleeps", "gun AI off"])
	far.get_node("Activator").free()
	check_eq(tick(), ["gun wakes", "gun AI on", "gun 0"])


func test_freeing_gives_back_what_the_engine_held() -> void:
	var before := baseline()
	for round_number in 5:
		var guard := add_sleeper()
		add_part("legs", guard, {slot_0 = Condition.IN_RANGE})
		add(PingObserver3D.new(), {}, guard)
		if round_number % 2:
			step()
		guard.free()
	step()
	check_eq(counts(), before)
	var stats := Pings.get_stats()
	check_eq([stats.components, stats.activators, stats.awake], [0, 0, 0])
