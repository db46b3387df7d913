extends "res://tests/addon/support/barracks.gd"


func test_an_alert_goes_on_in_a_new_scene_as_it_would_have() -> void:
	for is_flat: bool in [false, true]:
		_build(is_flat)
		var mind: PingMind = level.get_node("Ann/Mind")
		mind.raise_awareness(level.get_node("Thief"), 0.9)
		mind.report(mind.strongest)
		wait(2.5)
		var save := _saved()
		var uninterrupted := _log_of(16)
		_build(is_flat)
		check_eq(Pings.load_state(save), [])
		check_eq(take_heard(), ["Ann noticed", "Ann >angry", "Bob noticed", "Bob >wary"])
		var told: PingMindTrace = level.get_node("Bob/Mind").get_trace(level.get_node("Thief"))
		check_eq(told.told_by, level.get_node("Ann"))
		check_eq(_log_of(16), uninterrupted)
		check_eq(uninterrupted.filter(func(each): return each is String).size(), 5)


func test_a_report_that_is_on_its_way_is_saved_too() -> void:
	_build()
	var mind: PingMind = level.get_node("Ann/Mind")
	mind.raise_awareness(level.get_node("Thief"), 1.0)
	mind.report(mind.strongest, 9.0)
	var save := _saved()
	_build()
	check_eq(Pings.load_state(save), [])
	step(0)
	check_near(level.get_node("Bob/Mind").get_trace(level.get_node("Thief")).awareness, 0.5)


func test_a_load_or_a_reset_ends_what_was_believed_with_its_signals() -> void:
	_build()
	var calm := _saved()
	for start_again: Callable in [Pings.load_state.bind(calm), Pings.reset]:
		bang(level.get_node("Thief"))
		start_again.call()
		check_eq(take_heard(), ["Ann wary>", "Ann forgot", "Bob wary>", "Bob forgot"])
		check_eq(level.get_node("Ann/Mind").awareness, 0.0)


func test_a_load_names_who_is_missing_and_keeps_the_rest() -> void:
	_build()
	bang(level.get_node("Thief"))
	var save := _saved()
	var paths := ["Bob/Mind", "Thief"].map(func(path): return str(level.get_node(path).get_path()))
	level.get_node("Bob/Mind").free()
	level.get_node("Thief").free()
	var missing: Array = Pings.load_state(save)
	missing.sort()
	check_eq(missing, paths)
	var trace: PingMindTrace = level.get_node("Ann/Mind").strongest
	check_eq([trace.source, trace.stage, trace.position.x], [null, &"wary", 3.0])


func _build(is_flat := false) -> void:
	start_level(is_flat)
	put_guard()
	put_guard("Bob", 7)
	put_person("Thief", 3)
	take_heard()


func _saved() -> Dictionary:
	return JSON.parse_string(JSON.stringify(Pings.save_state()))


# The signals, and each second both guards' awareness.
func _log_of(seconds: int) -> Array:
	var entries := []
	for _second in seconds:
		entries += wait(1)
		entries += [level.get_node("Ann/Mind").awareness, level.get_node("Bob/Mind").awareness]
	return entries
