extends "../support/stage.gd"
## The native library pools what the copies of presets are made of, and no script can tell.


class Clang:
	extends Ping
	signal heard_by(who: String)
	static var notes := []
	@export var loudness := 1.0
	@export var tags: Array[String] = []:
		set = add_tags
	var held: RefCounted

	func add_tags(more: Array[String]) -> void:
		tags.append_array(more)

	func note_after(event: Signal) -> void:
		await event
		notes.append(loudness)

	func own_id() -> int:
		return get_instance_id()


class Counted:
	extends Ping
	static var made := 0

	func _init() -> void:
		made += 1


class Mourned:
	extends Ping
	static var freed := 0

	func _notification(what: int) -> void:
		if what == NOTIFICATION_PREDELETE:
			freed += 1


class Numbered:
	extends Ping
	static var made := 0
	var number := next()

	static func next() -> int:
		made += 1
		return made


class Stamped:
	extends Ping
	var made_at: float = Pings.time:
		set(_value):
			pass


var _preset: Clang


func before_each() -> void:
	super()
	_preset = _preset_of(Clang.new())


func test_copies_take_turns_with_one_spare() -> void:
	for _turn in 5:
		Pings.emit(_preset)
		step()
	if Pings._emitting.presets.makes_pools:
		check_eq(_spare_count(), 1)
	check_eq(Pings.get_live(), [])


func test_the_spares_are_bounded() -> void:
	for _each in 3000:
		Pings.emit(_preset)
	step()
	check(not Pings._emitting.presets.makes_pools or _spare_count() == 2048)


func test_a_kept_copy_stays_true() -> void:
	add_ears("guard", Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	var kept: Clang = Pings.emit(_preset, self)
	kept.loudness = 7.0
	for _turn in 3:
		step()
		Pings.emit_at(_preset, FAR)
	check_eq([kept.loudness, kept.position, kept.source], [7.0, Vector3.ZERO, self])
	check_eq([kept.is_live, kept.acknowledgements.size()], [false, 1])
	check_eq(kept.own_id(), kept.get_instance_id())


func test_what_names_a_copy_without_keeping_it_never_names_another() -> void:
	var ping := Pings.emit(_preset)
	var names := [weakref(ping), ping.get_instance_id(), ping.cancel]
	ping = null
	step()
	var next := Pings.emit(_preset)
	check_eq([names[0].get_ref(), instance_from_id(names[1])], [null, null])
	check(not names[2].is_valid() and next.is_live)


func test_nothing_of_one_copy_reaches_the_next() -> void:
	add_ears("guard", Vector3.ZERO, self, Ping.Response.ACKNOWLEDGE)
	var ping: Clang = Pings.emit(_preset, self)
	with(
		ping, {loudness = 7.0, radius = 9.0, peer_id = 3, resource_name = "old", tags = _tags("a")}
	)
	ping.set_meta(&"_seen", true)
	ping.ended.connect(heard.append.bind("ended"))
	ping.heard_by.connect(heard.append)
	check_eq(step(), ["guard", "ended"])
	ping.layers = 2
	ping = null
	ping = Pings.emit(_preset)
	check_eq([ping.loudness, ping.radius, ping.peer_id, ping.layers], [1.0, 1.0, 0, 1])
	check_eq([ping.resource_name, ping.tags, ping.get_meta_list()], ["", [], []])
	check_eq([ping.source, ping.acknowledgements], [null, []])
	ping.heard_by.emit("nobody")
	check_eq(step(), ["guard"])


func test_copies_share_no_array() -> void:
	_preset.tags = _tags("a")
	for _turn in 3:
		var pings := [Pings.emit(_preset), Pings.emit(_preset)]
		pings[0].tags.append("b")
		check_eq([pings[0].tags, pings[1].tags, _preset.tags], [["a", "b"], ["a"], ["a"]])
		pings.clear()
		step()


func test_a_copy_has_the_preset_as_it_is_at_the_emit() -> void:
	add(PingListener3D.new(), {mask = 2}).on(Clang, func(ping, _at): heard.append(ping.loudness))
	Pings.emit(_preset)
	check_eq(step(), [])
	with(_preset, {loudness = 3.0, layers = 2})
	Pings.emit(_preset)
	with(_preset, {loudness = 4.0, layers = 1})
	check_eq(step(), [3.0])


func test_a_copy_lets_go_of_what_it_held_as_it_dies() -> void:
	var ping: Clang = Pings.emit(_preset)
	ping.held = RefCounted.new()
	var held: WeakRef = weakref(ping.held)
	step()
	ping = null
	check_eq(held.get_ref(), null)


func test_a_method_that_awaits_dies_with_its_copy() -> void:
	Pings.emit(_preset).note_after(renamed)
	step()
	var next := Pings.emit(_preset)
	renamed.emit()
	check_eq([Clang.notes, next.is_live], [[], true])


func test_a_copy_may_die_on_another_thread_or_with_another_script() -> void:
	var pings := [Pings.emit(_preset), Pings.emit(_preset), Pings.emit(_preset)]
	step()
	pings[0].set_script(null)
	pings[1].set_script(Clang)
	pings.pop_front()
	pings.pop_front()
	on_a_thread(pings.clear)
	check_eq(Pings.emit(_preset).loudness, 1.0)


func test_a_types_own_code_runs_for_every_copy() -> void:
	expect_warning("Counted has an _init but is not a @tool script")
	var presets := [Counted.new(), Mourned.new(), Numbered.new()].map(_preset_of)
	var before := [Counted.made, Mourned.freed, Numbered.made]
	for _turn in 4:
		presets.map(Pings.emit)
		step()
	check_eq(
		[Counted.made, Mourned.freed, Numbered.made], before.map(func(count): return count + 4)
	)


func test_a_variable_that_refuses_the_presets_value_is_initialized_for_every_copy() -> void:
	var preset: Stamped = with(Stamped.new(), {resource_local_to_scene = true})
	for _turn in 3:
		check_eq([Pings.emit(preset).made_at, Pings.emit(preset).made_at], [Pings.time, Pings.time])
		step()


func test_a_type_that_is_edited_as_the_game_runs_gets_its_new_variables() -> void:
	check_eq(_copy_after_edit("var second := 2\nvar first := 1").get(&"second"), 2)
	check_eq(_copy_after_edit("var renamed := 'new'").get(&"renamed"), "new")


func test_a_type_that_is_edited_as_the_game_runs_gets_its_new_init() -> void:
	var ping := _copy_after_edit("var first := 1\nfunc _init(): resource_name = 'made'")
	check_eq(ping.resource_name, "made")


func _copy_after_edit(new_body: String) -> Ping:
	var type := GDScript.new()
	type.source_code = "@tool\nextends Ping\nvar first := 1\n"
	type.reload()
	var preset := _preset_of(type.new())
	var kept := Pings.emit(preset)
	Pings.emit(preset)
	step()
	type.source_code = "@tool\nextends Ping\n%s\n" % new_body
	type.reload(true)
	check_eq(kept.get(&"first"), 1 if "first" in new_body else null)
	return Pings.emit(preset)


# It has been emitted twice, after which its copies are pooled if they can be.
func _preset_of(ping: Ping) -> Ping:
	ping.resource_local_to_scene = true
	for _turn in 2:
		Pings.emit(ping)
		step()
	return ping


func _spare_count() -> int:
	return Pings._emitting.presets.pools[Clang.new().get_script().get_instance_id()].spare_count


func _tags(tag: String) -> Array[String]:
	return [tag]
