extends "../../support/camp.gd"

const FOLDER := "res://tests/addon/support/python/"
const PORTER := FOLDER + "porter.py"


func add_python(python_class: String, parent: Node, properties := {}) -> PingPythonComponent:
	var node := PingPythonComponent.new()
	node.file = PORTER
	node.python_class = python_class
	node.properties.assign(properties)
	node.signalled.connect(func(what, arguments): calls.append([what] + arguments))
	return add(node, {}, parent)


func add_bare_ears(at := Vector3.ZERO, parent: Node = self) -> PingListener3D:
	return add(PingListener3D.new(), {position = at}, parent)


func bell_type(type_name := "Bell") -> Script:
	return Pings.get_python_type(FOLDER + "porter_pings.py", type_name)


func knock(properties := {}) -> KnockPing:
	return Pings.emit_at(with(KnockPing.new(), properties), Vector3.ZERO)


func test_the_porter_wakes_answers_rings_and_walks() -> void:
	var porter := add_sleeper(Vector3(3, 0, 0))
	var brain := add_python("Porter", add_bare_ears(Vector3.ZERO, porter), {speed = 2.0})
	check_eq(tick(), [["ready", 2.0, 1]])
	var rung := []
	add_bare_ears(Vector3(33, 0, 0)).on(
		bell_type(), func(bell, locality): rung.append([bell.peals, bell.source, locality.distance])
	)
	var names: Array[String] = ["Ann"]
	var ping := knock({times = 2, names = names, duration = INF})
	check_eq(tick(0.25), [["heard", 2, ["Ann"], 3.0]])
	check_eq(ping.acknowledgements[0].responder, brain)
	brain.signalled.connect(func(_what, _arguments): heard.append(porter.position.x))
	check_eq(step(0.25), [3.5], "a signal comes after the move before it")
	check_eq(rung, [[4, porter, 30.0]])
	for _step in 4:
		step(0.25)
	check_eq(porter.position, Vector3(4.5, 0, 0))


func test_it_keeps_its_place_among_gdscript_responders() -> void:
	var ears := add_bare_ears()
	var seen := []
	var look := func(ping, _locality):
		seen.append([ping.times, ping.names.duplicate(), ping.towards])
	add_responder("before", ears).pinged.connect(look)
	var doorman := add_python("Doorman", ears)
	add_responder("after", ears).pinged.connect(look)
	knock()
	check_eq(step(), ["before", "after"])
	check_eq(seen, [[1, [], Vector3.ZERO], [2, ["doorman"], Vector3(1, 2, 3)]])
	doorman.free()
	ears.move_child(add_python("Doorman", ears, {answer = Ping.Response.CONSUME}), 1)
	var ping := knock()
	check_eq(step(), ["before"])
	check_eq(ping.acknowledgements[0].response, Ping.Response.CONSUME)
	check(Pings.send(KnockPing.new(), ears), "a send is consumed too")


func test_gdscript_emits_a_python_type_and_a_handler_runs_once() -> void:
	var ears := add_bare_ears(Vector3(30, 0, 0))
	add_python("Ringer", ears)
	var source := add_spot()
	Pings.emit(bell_type().new(), source)
	check_eq(tick(), [], "a Bell carries 20 m")
	for _again in 2:
		Pings.emit(with(bell_type("LoudBell").new(), {peals = 7}), source)
		check_eq(tick(0), [["bell", "LoudBell", 7, source, ears]])


func test_python_emits_cancels_and_broadcasts_a_gdscript_type() -> void:
	var knocks := []
	add_bare_ears(Vector3(5, 0, 0)).on(
		KnockPing, func(ping, locality): knocks.append([ping.times, ping.names, locality.distance])
	)
	add_python("Knocker", add_bare_ears())
	step()
	check_eq(knocks, [[3, ["me"], 5.0]], "it takes the radius of the GDScript type")
	Pings.send(bell_type().new(), get_child(1))
	check_eq(tick(), [["ended"]])
	check_eq(knocks.slice(1), [[0, [], 0.0]])
	check_eq(Pings.get_live(), [])


func test_filters_apply_and_a_type_unknown_to_python_keeps_its_fields() -> void:
	add_python("Sentry", with(add_bare_ears(), {team = &"red"}))
	for sample in [[&"red", 1], [&"blue", 7], [&"blue", 1]]:
		Pings.emit_at(with(Footstep.new(), {team = sample[0]}), Vector3(sample[1], 0, 0))
	check_eq(tick(), [["enemy", "footstep.gd", "stone"]])


func test_the_inspectors_slots_and_the_callbacks_reach_python() -> void:
	var guard := add_sleeper(FAR)
	var diarist := add_python("Diarist", guard)
	diarist.slot_2 = Condition.IN_RANGE
	add_observer()
	check_eq(tick(), [])
	guard.position.x = 0
	check_eq(tick(0.5), [["active", true], ["ai", true], ["update", 2, 0.5]])
	check_eq(tick(0.5), [["early"], ["update", 2, 0.5]])
	remove_child(guard)
	check_eq(tick(), [["active", false], ["ai", false]])
	guard.free()


func test_two_components_that_move_one_object_add_up() -> void:
	var flat: Node2D = add(Node2D.new(), {position = Vector2(0, 7)})
	add_python("Walker", flat)
	add_python("Walker", flat)
	step()
	check_eq(flat.position, Vector2(2, 7))


func test_a_reparented_component_has_a_new_body() -> void:
	var first := add_spot()
	var second := add_spot(Vector3(10, 0, 0))
	var ears := add_bare_ears(Vector3.ZERO, first)
	add_python("Ringer", ears)
	add_python("Walker", ears)
	step()
	ears.reparent(second, false)
	Pings.broadcast(bell_type().new())
	check_eq(tick(), [["bell", "Bell", 1, null, second]])
	check_eq([first.position.x, second.position.x], [1, 11])


func test_it_is_spawned_by_name_and_fires_a_signal_that_its_script_declares() -> void:
	Pings.register_component(&"walker", PORTER + ":Walker")
	var guard := add_spot()
	Pings.spawn_component(&"walker", guard)
	var script := GDScript.new()
	script.source_code = "extends PingPythonComponent\nsignal active(is_active)"
	script.reload()
	var diarist: Node = add(script.new(), {file = PORTER, python_class = "Diarist"}, guard)
	diarist.active.connect(func(is_active): heard.append(is_active))
	check_eq(step(), [true])
	check_eq(guard.position.x, 1)


func test_a_threaded_handler_signals_and_emits() -> void:
	var ears := add_bare_ears()
	add_python("Thinker", ears)
	ears.on(bell_type(), func(bell, _locality): calls.append(bell.peals))
	knock({times = 5, duration = INF})
	while calls.size() < 2:
		OS.delay_msec(1)
		step()
	check_eq(calls, [["thought", true], 5])


func test_a_failing_handler_costs_nobody_a_delivery() -> void:
	var ears := add_bare_ears()
	add_python("Clumsy", ears)
	add_responder("next", ears)
	var errors := ["returned the bool True", "can't go to Godot", "SystemExit", "ZeroDivision"]
	for index in errors.size():
		expect_error(errors[index])
		knock({times = index + 1})
		check_eq(step(), ["next"])


func test_mistakes_in_the_inspector_are_named() -> void:
	expect_error("has no class Portr; its components and responders: Porter, Walker")
	add_python("Portr", self)
	expect_error("needs the name of a class")
	add_python("", self)
	expect_error("is no Component")
	add_python("Bell", self)
	expect_error("Walker has no attribute sped")
	add_python("Walker", self, {sped = 3})
	expect_error("res://nobody.py is missing")
	add(PingPythonComponent.new(), {file = "res://nobody.py"})
	expect_error("must not be empty")
	add(PingPythonComponent.new())
	expect_error("must be Ping or a subclass")
	check_eq(bell_type("Gong"), null)
	check_eq(tick(), [])


func test_a_memory_says_that_it_needs_a_world() -> void:
	var ears := add_bare_ears()
	add(PingPythonComponent.new(), {file = FOLDER + "watch.py"}, ears)
	expect_error("in Godot, add a PingMemory node")
	knock()
	check_eq(tick(), [])


func test_handlers_with_no_listener_work_once_there_is_one() -> void:
	expect_error("no listener is above it")
	var ringer := add_python("Ringer", self)
	var ears := add_bare_ears()
	ringer.reparent(ears)
	Pings.broadcast(bell_type().new())
	check_eq(tick(), [["bell", "Bell", 1, null, ears]])


func test_freeing_in_the_middle_of_a_batch_leaks_nothing() -> void:
	var before := baseline()
	var porters := []
	for _porter in 3:
		porters.append(add_spot())
		add_python("Porter", add_bare_ears(Vector3.ZERO, porters[-1]))
	knock()
	tick()
	var first: Node = porters[0].get_child(0).get_child(0)
	first.signalled.connect(func(_what, _arguments): porters[1].free(), CONNECT_ONE_SHOT)
	check_eq(tick(), [["stepped"], ["stepped"]])
	porters[0].free()
	porters[2].free()
	step()
	check_eq(counts(), before)
	add_python("Porter", add_bare_ears())
	check_eq(take_calls(), [["ready", 1.0, 1]], "only the new Python object is alive")
