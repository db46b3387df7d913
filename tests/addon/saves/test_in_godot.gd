extends "res://tests/addon/support/stage.gd"

const Parcel := preload("parcel.gd")


## Notes each time that a script reads its name.
class Watched:
	extends Node3D

	var looks := []

	func _get(property: StringName) -> Variant:
		if property == &"name":
			looks.append(property)
		return null


func test_fields_come_back_through_json_as_they_were() -> void:
	var target := add_spot()
	var contents := [
		(1 << 62) + 1,
		0.1 + 0.2,
		-INF,
		"naïve\n",
		[1, 2.0, {3: null, "node": target}],
		Vector2i(1, 2),
		Color.CORAL,
		Transform3D(Basis(Vector3.UP, 1), Vector3(0.1, 0, 0)),
		PackedVector3Array([Vector3(0.1, 2, 3)]),
		PackedStringArray(["a"]),
		PackedByteArray([0, 255]),
		PackedFloat32Array([0.1]),
		Blast,
	]
	for content: Variant in contents:
		Pings.broadcast(with(Parcel.new(), {content = content}))
	check_eq(Pings.load_state(_saved()), [])
	var loaded := Pings.get_live().map(func(ping): return ping.content)
	check_eq(loaded.map(func(x): return typeof(x)), contents.map(func(x): return typeof(x)))
	check_eq(loaded, contents)


func test_typed_fields_the_source_and_the_remaining_time_are_kept() -> void:
	add_ears("Ann")
	var thief := add_spot(Vector3(1, 0, 0))
	var fields := {
		surface = &"gravel", duration = 1, interval = 0.25, samples = PackedInt32Array([4])
	}
	var before: Footstep = Pings.emit(with(Footstep.new(), fields), thief)
	before.tags = ["left"]
	check_eq(step() + step() + step() + step(), ["Ann", "Ann"])
	var save := _saved()
	step(5)
	var other := Pings.emit(endless())
	check_eq(Pings.load_state(save), [])
	var after: Footstep = Pings.get_live()[0]
	check_eq([other.is_live, after.source, after.position], [false, thief, thief.position])
	check_eq([after.surface, after.tags, after.samples], [&"gravel", ["left"], [4]])
	check_near([Pings.time - after.start_time, after.age], [0.3, 0.3])
	var counts := []
	for _step in 7:
		counts.append(step().size())
	check_eq(counts, [0, 1, 0, 0, 1, 0, 0])


func test_a_scene_that_is_built_again_is_matched_by_path_and_by_key() -> void:
	var level := _build_level()
	Pings.emit(endless(), level.get_child(1))
	check_eq(step(), ["Ann", "lambda"])
	var save := _saved()
	level.free()
	level = _build_level()
	add_ears("Newcomer")
	check_eq(Pings.load_state(save), [])
	check_eq(step(), ["Newcomer"])
	check_eq(Pings.get_live()[0].source, level.get_child(1))
	check_eq(Pings.get_live()[0].acknowledgements[0].responder, level.get_node("Ears/Ann"))


func test_what_is_missing_is_reported_and_the_rest_loads() -> void:
	var level := _build_level()
	Pings.emit(with(Blast.new(), {duration = 9}), level.get_child(1))
	step()
	var save := _saved()
	var path := str(level.get_node("Ears/Ann").get_path())
	level.free()
	add_ears("Bob")
	var missing: Array = Pings.load_state(save)
	missing.sort()
	check_eq(missing, [path, "a lambda", "thief"])
	check_eq([step(), Pings.get_live()[0].source], [["Bob"], null])


func test_a_script_that_is_no_known_ping_type_is_never_loaded() -> void:
	Pings.emit(endless())
	Pings.emit(endless())
	Pings.emit(with(Parcel.new(), {content = Blast}))
	var trap := "res://tests/addon/saves/trap.gd"
	var save := _saved()
	save.pings[0].type = trap
	save.pings[1].type = "PingListener3D"
	save.pings[2].own.content = {object = trap}
	check_eq(Pings.load_state(save), [trap, "PingListener3D"])
	check_eq([Pings.get_live().size(), OS.get_environment("PINGS_TEST_TRAP")], [1, ""])


func test_a_2d_ping_stays_in_2d() -> void:
	var ears: PingListener2D = add(PingListener2D.new(), {position = Vector2(3, 4)})
	ears.on(Ping, note("flat"))
	add_ears("deep", Vector3(3, 4, 0))
	Pings.emit_at_2d(endless(), Vector2(3, 4))
	Pings.load_state(_saved())
	check_eq(step(), ["flat"])


func test_a_bad_save_changes_nothing() -> void:
	add_ears("Ann")
	var live := Pings.emit(endless())
	var newer := _saved().merged({version = 3}, true)
	var damaged := _saved()
	damaged.pings[0].built_in.radius = -1
	expect_error("not a Pings save", 3)
	expect_error("format version 3; update Pings")
	expect_error("save.pings[0].built_in.radius")
	for data: Variant in [null, "{}", {format = self}, newer, damaged]:
		check_eq(Pings.load_state(data), null)
	check_eq([step(), Pings.get_live()], [["Ann"], [live]])


func test_data_that_cannot_reach_the_engine_costs_no_queued_command() -> void:
	var loop := []
	loop.append(loop)
	var deep: Array = JSON.parse_string("[".repeat(200) + "]".repeat(200))
	expect_error("the engine refused load_state", 2)
	for data: Variant in [deep, {{"a": 1}: 2}, loop]:
		var ears := add_ears("Ann")
		Pings.emit(Blast.new())
		Engine.print_error_messages = not is_same(data, loop)  # Godot logs each turn of a loop.
		check_eq(Pings.load_state(data), null)
		Engine.print_error_messages = true
		check_eq([step(), blast(), Pings.get_live()], [["Ann"], ["Ann"], []])
		ears.free()
	loop.clear()


func test_nodes_that_share_a_key_go_by_their_order_with_a_warning() -> void:
	var barrel := add_spot()
	barrel.set_meta(&"ping_key", "barrel")
	add_spot(Vector3.ZERO, barrel).name = "Fuse"
	var copy: Node = add(barrel.duplicate())
	var sources := [copy, barrel, copy.get_node("Fuse")]
	sources.map(func(source): Pings.emit(endless(), source))
	expect_warning('2 nodes have the ping_key "barrel"', 2)
	check_eq(Pings.load_state(_saved()), [])
	check_eq(Pings.get_live().map(func(ping): return ping.source), sources)


func test_a_keyed_node_that_is_queued_for_deletion_gives_way_to_its_successor() -> void:
	var old := _build_level()
	old.set_meta(&"ping_key", "level")
	Pings.emit(endless(), old.get_child(1))
	step()
	var save := _saved()
	old.queue_free()
	var level := _build_level()
	level.set_meta(&"ping_key", "level")
	Pings.load_state(save)
	check_eq(Pings.get_live()[0].source, level.get_child(1))
	check_eq(Pings.get_live()[0].acknowledgements[0].responder, level.get_node("Ears/Ann"))


func test_made_up_names_are_found_but_no_key_acts_as_a_node_path() -> void:
	var sources := [add_spot(), add_spot()]
	sources.map(func(source): Pings.emit(endless(), source))
	var save := _saved()
	check("@" in save.pings[1].source.object, "Godot made up the name")
	save.pings[0].source.object += "/.."
	check_eq(Pings.load_state(save), [save.pings[0].source.object])
	check_eq(Pings.get_live().map(func(ping): return ping.source), [null, sources[1]])


func test_finding_a_made_up_name_looks_at_no_sibling() -> void:
	var looks := []
	for _source in 50:
		Pings.emit(endless(), add(Watched.new(), {looks = looks}))
	var save := _saved()
	looks.clear()
	check_eq(Pings.load_state(save), [])
	check(looks.size() <= 2 * 50, "%d names were read" % looks.size())


func test_an_acknowledgement_adds_a_few_numbers_to_a_save() -> void:
	for _ping in 40:
		Pings.emit(endless())
	step()
	var without := var_to_bytes(Pings.save_state()).size()
	for guard in 50:
		add_ears("Guard%d" % guard, Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	check_eq(step().size(), 2000)
	var each := (var_to_bytes(Pings.save_state()).size() - without) / 2000.0
	check(each < 80, "each takes %d bytes" % each)


func test_a_save_in_the_middle_of_a_load_holds_only_the_loaded_pings() -> void:
	var first := Pings.emit(endless())
	var save := _saved()
	first.ended.connect(func(): heard.append(_saved().pings))
	Pings.emit(Parcel.new())
	Pings.load_state(save)
	check_eq(take_heard().map(func(pings): return pings.size()), [1])


func test_a_new_emitter_doesnt_double_the_ping_that_a_load_brings_back() -> void:
	var light := func(label: String) -> Node:
		return add(PingEmitter3D.new(), {name = label, ping = endless(), emit_on_ready = true})
	var fire: Node = light.call("Fire")
	step()
	var save := _saved()
	fire.free()
	var emitters := [light.call("Fire"), light.call("Torch")]
	check_eq(Pings.load_state(save), [])
	step()
	check_eq(Pings.get_live().map(func(ping): return ping.source), emitters)


func test_a_field_that_cannot_be_saved_is_named() -> void:
	var parcel: Parcel = Pings.emit(Parcel.new())
	var loop := []
	loop.append(loop)
	var odd_keys := [{{"a": 1}: 2}, {[PackedByteArray()]: 2}]
	expect_error("parcel.gd.content can't be saved", 6)
	for content: Variant in (
		[[step], {1: ready}, get_viewport().get_viewport_rid(), loop] + odd_keys
	):
		parcel.content = content
		check_eq(Pings.save_state(), {})
	loop.clear()


func test_a_responder_may_not_save() -> void:
	add_ears("Ann").on(Ping, func(_ping, _locality): heard.append(Pings.save_state()))
	expect_error("save_state can't be called during a step")
	check_eq(blast(), ["Ann", {}])


func _saved() -> Dictionary:
	return JSON.parse_string(JSON.stringify(Pings.save_state()))


func _build_level() -> Node:
	var level: Node3D = add(Node3D.new(), {name = "Level"})
	var ears: PingListener3D = add(PingListener3D.new(), {name = "Ears"}, level)
	add_responder("Ann", ears, {default_response = Ping.Response.ACKNOWLEDGE})
	ears.on(Ping, note("lambda", Ping.Response.ACKNOWLEDGE), {key = "a lambda"})
	add_spot(Vector3.ZERO, level).set_meta(&"ping_key", "thief")
	return level
