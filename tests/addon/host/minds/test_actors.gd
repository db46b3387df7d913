extends "res://tests/addon/support/barracks.gd"
## Which listeners a mind takes.

var _thief: Node


func before_each() -> void:
	super()
	_thief = put_person("Thief", 3)


func test_it_takes_ears_that_come_later_and_leaves_those_that_go() -> void:
	var guard := put_person("Ann")
	var mind := give_mind(add(Node.new(), {}, guard))
	check(not _hears(mind))
	check("Add a ping listener under Ann" in mind._get_configuration_warnings()[0])
	var ears := give_ears(put("Node", at(0), guard))
	check_eq([_hears(mind), mind._get_configuration_warnings()], [true, []])
	ears.reparent(put_person("Bob"))
	check(not _hears(mind))
	ears.reparent(guard)
	check(_hears(mind))
	ears.body = _thief
	check(not _hears(mind), "they have been given to another")
	ears.body = guard
	check(_hears(mind))
	ears.free()
	check(not _hears(mind))


func test_it_stays_with_its_own_host_when_a_newer_one_opens() -> void:
	var mind := put_guard()
	var newer: Node = load("res://addons/pings/runtime/pings.gd").new()
	check(_hears(mind))
	newer.free()


func test_naming_one_guards_body_leaves_the_others_alone() -> void:
	var minds := [put_guard(), put_guard("Bob")]
	step()
	minds[0].get_node("../Ears").body = _thief
	check_eq(minds.map(func(mind): return mind._mind.is_changed), [true, false])


func test_two_ears_hear_one_noise_once_and_not_their_own() -> void:
	var guard: Node = with(put("Node"), {name = "Ann"})
	for _ear in 2:
		give_ears(put("Node", at(0), guard))
	var mind := give_mind(guard)
	bang(guard)
	bang(_thief)
	check_eq([mind.get_traces().size(), mind.awareness], [1, 0.3])


func test_a_passenger_a_pet_and_a_global_listener_are_not_its_own() -> void:
	var truck: Node = put("RigidBody")
	var mind := give_mind(truck)
	give_ears(put_person("Passenger", 0, truck))
	add(PingGlobalListener.new(), {}, truck)
	var pet: Node = put("Node", at(0), truck)
	pet.scene_file_path = "res://pet.tscn"
	give_ears(pet)
	check(_hears(mind), "a pet with no mind is only a pair of ears")
	var pets := give_mind(pet)
	check_eq([_hears(mind), _hears(pets)], [false, true])


func test_it_can_be_told_which_wherever_they_are_and_whenever_they_come() -> void:
	var mind := put_guard()
	var bug: PingListener3D = with(PingListener3D.new(), {position = FAR})
	mind.listeners = [bug]
	check(not _hears(mind))
	put("Node").add_child(bug)
	check(not _hears(mind))
	bug.position = Vector3.ZERO
	check(_hears(mind))
	bug.free()
	check(not _hears(mind))
	check("must be a ping listener" in mind._get_configuration_warnings()[0])
	mind.listeners = []
	check(_hears(mind))
	mind.enabled = false
	check(not _hears(mind))


func test_it_keeps_what_it_knows_when_it_or_its_guard_moves_in_the_tree() -> void:
	var mind := put_guard()
	var guard := mind.get_parent()
	bang(_thief)
	guard.reparent(put("Node"))
	check_eq([bang(_thief), mind.awareness], [[], 0.6])
	guard.get_parent().remove_child(guard)
	check_eq([bang(_thief), mind.awareness], [[], 0.6])
	var far_away := put_person("Bob", 99)
	give_ears(far_away)
	mind.reparent(far_away)
	level.add_child(guard)
	check_eq([bang(_thief), bang(put("Node", at(98))).size()], [[], 2])
	check_near(mind.get_trace(_thief).awareness, 0.6)


func test_a_packed_guard_keeps_his_settings_and_his_connections() -> void:
	var guard: Node3D = with(Node3D.new(), {name = "Ann"})
	var lamp: Node3D = add(Node3D.new(), {name = "Lamp", visible = false}, guard)
	var ears := give_ears(guard)
	var mind: PingMind = add(PingMind.new(), {name = "Mind", settings = settings}, guard)
	mind.listeners = [ears]
	mind.noticed.connect(lamp.show.unbind(1), CONNECT_PERSIST)
	var copy: Node = add(saved_scene(guard).instantiate(), {}, level)
	bang(_thief)
	check_eq([copy.get_node("Mind").stage, copy.get_node("Lamp").visible], [&"wary", true])


func test_a_sense_that_no_listener_can_feed_is_warned_of() -> void:
	var guard := put_person("Ann")
	var eyes: Node = add(PingEyes3D.new(), {}, guard)
	settings.senses = [sense(PingSight, {rate = 1}), sense(PingSound, {gain = 1})]
	var mind := give_mind(guard)
	check("PingSound needs a listener besides" in mind._get_configuration_warnings()[0])
	give_ears(guard)
	check_eq(mind._get_configuration_warnings(), [])
	eyes.free()
	check("PingSight needs a PingEyes3D" in mind._get_configuration_warnings()[0])


func _hears(mind: PingMind) -> bool:
	mind.clear()
	bang(_thief)
	return mind.awareness > 0
