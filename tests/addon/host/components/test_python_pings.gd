extends "../../support/camp.gd"
## Ping types and live pings that Python and GDScript share.

const FOLDER := "res://tests/addon/support/python/"
const SIREN := FOLDER + "siren.py"


class Relay:
	extends PingResponder

	var labels := []

	func hear(_ping, _locality, label := "plain") -> void:
		labels.append(label)


func add_python(file: String, python_class: String, parent: Node) -> PingPythonComponent:
	var node := PingPythonComponent.new()
	node.file = file
	node.python_class = python_class
	node.signalled.connect(func(what, arguments): calls.append([what] + arguments))
	return add(node, {}, parent)


func add_bare_ears(parent: Node = self) -> PingListener3D:
	return add(PingListener3D.new(), {}, parent)


func test_two_types_of_one_name_stay_apart() -> void:
	var types := {}
	for kind in ["wolf", "sheep"]:
		add_python(FOLDER + kind + "/brain.py", "", add_bare_ears())
		types[kind] = Pings.get_python_type(FOLDER + kind + "/brain.py", "Alarm")
	var alarm := Pings.emit_at(types.sheep.new(), Vector3.ZERO)
	check_eq([alarm.radius, alarm.get("fear"), types.wolf.new().radius], [2, 1, 50])
	check_eq(tick(), [["sheep"]])
	check_eq(types.wolf.get_meta(&"python_key"), FOLDER + "wolf/brain.py:Alarm")
	var scripts: RefCounted = Pings._host.python
	check_eq(scripts.imported_type(FOLDER + "sheep/brain.py:Alarm"), types.sheep)
	check_eq(scripts.imported_type("Alarm"), null, "a bare name that fits both")


func test_each_file_sees_a_global_class_as_the_class_that_it_declares() -> void:
	var ears := add_bare_ears()
	for kind in ["wolf", "sheep"]:
		add_python(FOLDER + kind + "/brain.py", "", ears)
	var knock := Pings.emit_at(KnockPing.new(), Vector3.ZERO)
	check_eq(tick(), [["growl", 2], ["bleat", 3]])
	check_eq(knock.times, 3)


func test_a_type_is_found_by_key_or_name_only_once_its_file_is_imported() -> void:
	var scripts: RefCounted = Pings._host.python
	var wail := Pings.get_python_type(SIREN, "Wail")
	for key in [SIREN + ":Wail", "Wail", "res://moved_away.py:Wail"]:
		check_eq(scripts.imported_type(key), wail, key)
	check_eq(scripts.imported_type(FOLDER + "stories.py:Wail"), null)


func test_changes_to_a_live_ping_and_its_log_cross_both_ways() -> void:
	var ears := add_bare_ears()
	var siren := add_python(SIREN, "Siren", ears)
	var wail: Ping = Pings.get_live()[0]
	check_eq(wail.target, siren, "a component goes as its node")
	var hearer := add_responder("hearer", ears)
	hearer.default_response = Ping.Response.SOFT_ACKNOWLEDGE
	check_eq(tick(), [["sees", 0, 1, null, [[hearer, 1]]]])
	check_eq([wail.level, wail.names], [1, [1]])
	with(wail, {level = 10, radius = 4.0, target = add(Node.new(), {name = "Thief"})})
	wail.names.append("ours")
	check_eq(tick(), [["sees", 10, 4, "Thief", [[hearer, 2]]]])
	check_eq([wail.level, wail.names, wail.radius], [11, [1, "ours", 11], 4])


func test_ended_fires_at_once_and_emits_from_where_the_object_is_by_then() -> void:
	var tower := add_spot()
	add_python(SIREN, "Siren", tower)
	var wail: Ping = Pings.get_live()[0]
	step()
	tower.position.x = 7
	wail.level = 4
	wail.cancel()
	check_eq(Pings.get_live().map(func(ping): return [ping.priority, ping.position.x]), [[4, 7]])


func test_a_ping_is_where_its_object_is_even_if_python_last_saw_that_elsewhere() -> void:
	var tower := add_spot()
	tower.position.x = 7
	add_python(SIREN, "Pupil", tower)
	tower.position.x = 0
	add_python(SIREN, "Master", add_bare_ears())
	check_eq(tick(), [["recited", 0]])


func test_a_call_in_answer_to_a_signal_finds_the_pings_that_were_emitted_after_it() -> void:
	var ears := add_bare_ears()
	var hasty: PingPythonComponent = with(
		PingPythonComponent.new(), {file = SIREN, python_class = "Hasty"}
	)
	hasty.signalled.connect(func(_what, _arguments): Pings.send(Ping.new(), ears))
	ears.add_child(hasty)
	check_eq(Pings.get_live().map(func(ping): return ping.level), [2])


func test_the_log_is_current_within_a_pulse_and_is_not_sent_whole_each_time() -> void:
	var ears := add_bare_ears()
	for _counter in 40:
		add_python(SIREN, "Counter", ears)
	var ping := Pings.emit_at(with(Ping.new(), {duration = INF}), Vector3.ZERO)
	check_eq(tick(), range(40).map(func(count): return ["log", count]))
	var shared: RefCounted = Pings._host.python._pings._by_ping[ping]
	check_eq(shared.take_news().log.size(), 1, "only the last answer is left to tell")


func test_python_forgets_the_responders_that_an_endless_pings_log_drops() -> void:
	var ears := add_bare_ears()
	add_python(SIREN, "Counter", ears)
	var ping := Pings.emit_at(with(Ping.new(), {duration = INF}), Vector3.ZERO)
	for _round in 3:
		var passing := add_bare_ears()
		for _each in 400:
			passing.on(Ping, func(_ping, _locality): return Ping.Response.ACKNOWLEDGE)
		tick()
		passing.free()
	check_eq(tick(), [["log", ping.acknowledgements.size()]])
	check(ping.acknowledgements.size() < 1200)


func test_a_type_that_python_does_not_declare_is_emitted_again_as_itself() -> void:
	add_python(SIREN, "Parrot", add_bare_ears(add_spot()))
	Pings.emit_at(with(Footstep.new(), {surface = "mud"}), Vector3.ZERO)
	step()
	var copies := Pings.get_live().map(func(ping): return [ping.get_script(), ping.get("surface")])
	check_eq(copies, [[Footstep, "mud"]])


func test_a_value_that_cannot_cross_is_named_once_and_costs_no_other_field() -> void:
	add_python(SIREN, "Spoiler", add_bare_ears())
	var wail: Ping = with(Pings.get_python_type(SIREN, "Wail").new(), {target = {{}: 1}})
	Pings.emit_at(wail, Vector3.ZERO)
	expect_error("Wail.target can't come to Python")
	expect_error("Wail.names can't go to Godot")
	for _step in 3:
		step()
	check_eq([wail.level, wail.names], [3, ["mended"]])


func test_a_gdscript_method_for_a_type_and_its_subtype_runs_once() -> void:
	var relay: Relay = add(Relay.new(), {}, add_bare_ears())
	var of_any := relay.on(Ping, relay.hear, {min_attenuation = 0.9})
	relay.on(Ping, relay.hear.bind("one"))
	relay.on(KnockPing, relay.hear.bind("other"))
	relay.on(KnockPing, relay.hear)
	for sample in [[0, ["plain", "one", "other"]], [3, ["one", "other", "plain"]]]:
		for _twice in 2:
			Pings.emit_at(KnockPing.new(), Vector3(sample[0], 0, 0))
		step()
		check_eq(relay.labels, sample[1] + sample[1])
		relay.labels.clear()
	of_any.remove()
	Pings.send(KnockPing.new(), relay.get_parent())
	check_eq(relay.labels, ["one", "other", "plain"])


func test_a_method_that_is_bound_to_two_equal_arrays_is_two_handlers() -> void:
	var relay: Relay = add(Relay.new(), {}, add_bare_ears())
	var note := func(_ping, _locality, notes): notes.append(1)
	var notebooks := [[], []]
	relay.on(Ping, note.bind(notebooks[0]))
	relay.on(KnockPing, note.bind(notebooks[1]))
	relay.on(KnockPing, note.bind(notebooks[0]))
	Pings.send(KnockPing.new(), relay.get_parent())
	check_eq(notebooks, [[1], [1]])


func test_a_max_range_of_zero_is_no_limit() -> void:
	add_responder("far", with(add_bare_ears(), {max_range = 0.0}))
	Pings.emit_at(with(Ping.new(), {radius = 500.0}), Vector3(400, 0, 0))
	check_eq(step(), ["far"])
