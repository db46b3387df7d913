extends "../../support/stage.gd"
## Handlers and PingResponder nodes: their answers, order, filters and mistakes.

signal resumed


class Soldier:
	extends PingResponder

	var calls: Array
	var answer := Ping.Response.NONE

	func _ready() -> void:
		on(Ping, _duck)

	func _duck(_ping: Ping, _locality: PingLocality) -> Ping.Response:
		calls.append("soldier")
		return answer


class Medic:
	extends Soldier

	func _ready() -> void:
		on(Blast, _run_to_help)
		super()

	func _run_to_help(_ping: Blast, _locality: PingLocality) -> void:
		calls.append("medic")


func test_a_handler_gets_subtypes_and_no_other_types() -> void:
	var ears = add(PingListener3D.new())
	ears.on(Footstep, note("footstep"))
	ears.on(Stomp, note("stomp"))
	for type in [Footstep, Blast, Stomp, Ping]:
		Pings.emit(type.new())
	check_eq(step(), ["footstep", "footstep", "stomp"])


func test_listed_types_fire_the_signal_once_and_can_change() -> void:
	var part := add_responder("part", add(PingListener3D.new()))
	part.ping_types = [Stomp, Footstep, Stomp]
	Pings.emit(Stomp.new())
	check_eq(blast(), ["part"])
	part.ping_types = [Blast]
	Pings.emit(Stomp.new())
	check_eq(step(), [])
	check_eq(blast(), ["part"])


func test_a_method_runs_once_when_a_base_type_joins_two_unrelated_ones() -> void:
	var responder: PingResponder = add(PingResponder.new(), {}, add(PingListener3D.new()))
	var hear := note("once")
	var handles := [Blast, Footstep, Ping, Stomp].map(responder.on.bind(hear))
	for handle: PingHandle in handles.slice(0, 3):
		for type: GDScript in [Blast, Stomp]:
			Pings.emit_at(type.new(), Vector3.ZERO)
			check_eq(step(), ["once"])
		handle.remove()
	check_eq(blast(), [])


func test_a_responder_with_no_code_works_from_a_saved_scene() -> void:
	var ears := PingListener3D.new()
	var part = add(PingResponder.new(), {default_response = Ping.Response.CLAIM}, ears)
	part.ping_types.assign([Blast])
	part.min_attenuation = 0.5
	var loaded = add(saved_scene(ears).instantiate())
	loaded.get_child(0).pinged.connect(note("part"))
	add_ears("rival", Vector3(1, 0, 0))
	check_eq(blast(), ["part"])
	loaded.position.x = 3.0
	check_eq(blast(), ["rival"])


func test_responders_run_in_child_order() -> void:
	var ears = add(PingListener3D.new())
	var parts := ["a", "b", "c"].map(add_responder.bind(ears))
	check_eq(blast(), ["a", "b", "c"])
	ears.move_child(parts[2], 0)
	check_eq(blast(), ["c", "a", "b"])
	ears.move_child(add_responder("d", ears), 1)
	check_eq(blast(), ["c", "d", "a", "b"])


func test_responders_in_a_folder_node_run_in_child_order() -> void:
	var brain = add(Node.new(), {}, add(PingListener3D.new()))
	var parts := ["a", "b"].map(add_responder.bind(brain))
	check_eq(blast(), ["a", "b"])
	brain.move_child(parts[1], 0)
	check_eq(blast(), ["b", "a"])


func test_a_base_class_runs_first_and_can_consume() -> void:
	var calls := []
	var medic = add(Medic.new(), {calls = calls}, add(PingListener3D.new()))
	blast()
	check_eq(calls, ["soldier", "medic"])
	medic.answer = Ping.Response.CONSUME
	blast()
	check_eq(calls, ["soldier", "medic", "soldier"])


func test_each_response_and_its_entry_in_the_log() -> void:
	var ears = add(PingListener3D.new())
	ears.on(Blast, note("none"))
	var handle: PingHandle = ears.on(Blast, note("firm", Ping.Response.ACKNOWLEDGE))
	var soft := add_responder("soft", ears, {default_response = Ping.Response.SOFT_ACKNOWLEDGE})
	var ping := Pings.emit(endless())
	check_eq(step(), ["none", "firm", "soft"])
	check_eq(step(0.5), ["none", "soft"])
	var entries := ping.acknowledgements
	check_eq(
		entries.map(func(each): return [each.responder, each.response, each.count]),
		[[handle, Ping.Response.ACKNOWLEDGE, 1], [soft, Ping.Response.SOFT_ACKNOWLEDGE, 2]]
	)
	check_near([entries[1].first_time, entries[1].last_time], [Pings.time - 0.5, Pings.time])
	soft.free()
	check_eq(entries[1].responder, null)


func test_a_claim_leaves_the_pulse_to_global_listeners() -> void:
	add_hud("hud")
	add_ears("far", Vector3(2, 0, 0))
	add_ears("near", Vector3(1, 0, 0), self, Ping.Response.CLAIM)
	var ping := Pings.emit(endless())
	ping.ended.connect(func(): heard.append("ended"))
	check_eq(step(), ["near", "hud", "ended"])
	check_eq(step(), [])


func test_awaiting_counts_as_acknowledging_and_holds_nobody_up() -> void:
	var ears = add(PingListener3D.new(), {position = Vector3(1, 0, 0)})
	ears.on(Blast, _wait_then_note)
	add(PingResponder.new(), {}, ears).on(Blast, _wait_then_note)
	add_ears("next", Vector3(2, 0, 0))
	var ping := Pings.emit(endless())
	check_eq(step(), ["next"])
	check_eq(step(), ["next"])
	resumed.emit()
	check_eq(heard, [1.0, 1.0])
	check_eq(ping.acknowledgements[0].response, Ping.Response.ACKNOWLEDGE)


func test_a_bool_or_a_stray_number_is_an_error_that_names_the_responder() -> void:
	var ears = add(PingListener3D.new())
	for answer in [true, false, 7]:
		add(PingResponder.new(), {name = "Part%s" % answer}, ears).on(
			Blast, func(_p, _l): return answer
		)
		expect_error("Part%s returned" % answer)
	ears.on(Blast, note("last"))
	var ping := Pings.emit(Blast.new())
	check_eq(step(), ["last"])
	check_eq(ping.acknowledgements, [])


func test_a_failing_responder_costs_nobody_a_delivery() -> void:
	var ears = add(PingListener3D.new())
	ears.on(Blast, func(ping, _locality): ping.no_such_method())
	ears.on(Blast, func(_ping: Footstep, _locality): heard.append("mistyped"))
	ears.on(Blast, note("same listener"))
	add_ears("next listener")
	expect_error("no_such_method", 2)
	expect_error("Cannot convert argument 1", 2)
	Pings.emit(Blast.new())
	check_eq(blast(), ["same listener", "next listener", "same listener", "next listener"])


func test_a_bad_call_of_on_is_refused_with_its_cause() -> void:
	var ears = add(PingListener3D.new())
	var before := counts()
	var mistakes := [
		["type must be Ping", null, note("x"), {}],
		["type must be Ping", PingLocality, note("x"), {}],
		["callable is not valid", Blast, Callable(), {}],
		["callable is not valid", Blast, Callable(self, "missing"), {}],
		["callable must take", Blast, func(_ping): pass, {}],
		["callable must take", Blast, func(_ping, _locality, _more): pass, {}],
		["callable must take", Blast, _swapped, {}],
		["callable must take", Blast, _with_label, {}],
		["loudness is not an option", Blast, note("x"), {loudness = 1}],
		["min_attenuation must be 0 to 1", Blast, note("x"), {min_attenuation = 2}],
		["sensitivity must be 0 or more", Blast, note("x"), {sensitivity = NAN}],
		["ignore_own must be true or false", Blast, note("x"), {ignore_own = 1}],
		["owner must be a Node", Blast, note("x"), {owner = 3}],
	]
	for mistake in mistakes:
		expect_error(mistake[0])
		check_eq(ears.on(mistake[1], mistake[2], mistake[3]), null, mistake[0])
	check_eq(counts(), before)


func test_bound_unbound_and_optional_arguments_are_accepted() -> void:
	var ears = add(PingListener3D.new())
	ears.on(Blast, _with_label.bind("bound"))
	ears.on(Blast, _with_default)
	ears.on(Blast, (func(): heard.append("unbound")).unbind(2))
	ears.on(Blast, ears.hide.unbind(2))
	check_eq(blast(), ["bound", "default", "unbound"])
	check(not ears.visible)


func test_a_responder_cannot_step() -> void:
	add(PingListener3D.new()).on(Blast, func(_ping, _locality): Pings.step(1.0))
	add_ears("next")
	expect_error("step can't be called from a responder")
	var before := Pings.time
	check_eq(blast(), ["next"])
	check_near(Pings.time, before + 0.1)


func test_kept_localities_stay_true() -> void:
	var kept := []
	for x in [1, 2, 3, 4]:
		var ears = add(PingListener3D.new(), {position = Vector3(x, 0, 0)})
		ears.on(Blast, note("forgets") if x == 2 else func(_ping, at): kept.append(at))
	blast()
	Pings.emit_at(Blast.new(), Vector3(-1, 0, 0))
	step()
	check_near(kept.map(func(at): return at.distance), [1.0, 3.0, 4.0, 2.0, 4.0, 5.0])
	check_near(kept.map(func(at): return at.attenuation), [0.8, 0.4, 0.2, 0.6, 0.2, 0.0])


func test_a_locality_that_nobody_keeps_is_reused() -> void:
	var ids := {}
	for _index in 20:
		add(PingListener3D.new()).on(Blast, func(_ping, at): ids[at.get_instance_id()] = true)
	blast()
	check_eq(ids.size(), 1)


func test_a_locality_is_true_after_a_send_from_its_handler() -> void:
	add_hud("hud")
	var relay := func(_ping, locality):
		Pings.send(Footstep.new())
		heard.append(locality.distance)
	add(PingListener3D.new(), {position = Vector3(3, 0, 0)}).on(Blast, relay)
	check_eq(blast(), ["hud", 3.0, "hud"])


func test_a_gun_reloads_only_for_its_holder() -> void:
	var player := add_spot()
	var thief := add_spot()
	var gun := add_spot(Vector3.ZERO, add_spot(Vector3.ZERO, player))
	add_responder("gun", add(PingListener3D.new(), {}, gun), {ancestors_only = true})
	check_eq([blast(player), blast(thief), blast()], [["gun"], [], []])
	gun.reparent(thief)
	check_eq([blast(player), blast(thief)], [[], ["gun"]])


func test_a_guard_ignores_his_own_body_and_what_it_carries() -> void:
	var guard = add(CharacterBody3D.new())
	var ears = add(PingListener3D.new(), {}, add_spot(Vector3.ZERO, guard))
	add_responder("guard", ears, {ignore_own = true})
	var boots := add_spot(Vector3.ZERO, guard)
	var horse := add_spot()
	check_eq([blast(guard), blast(boots), blast(ears)], [[], [], []])
	check_eq([blast(horse), blast()], [["guard"], ["guard"]])
	ears.body = horse
	check_eq([blast(horse), blast(boots)], [[], ["guard"]])


func test_a_listener_directly_in_the_level_does_not_own_the_level() -> void:
	var microphone = add(PingListener3D.new())
	microphone.on(Blast, note("microphone"), {ignore_own = true})
	check_eq([blast(add_spot()), blast(microphone)], [["microphone"], []])


func test_a_threshold_can_change_and_be_overridden_for_one_handler() -> void:
	var ears = add(PingListener3D.new(), {position = Vector3(2.5, 0, 0)})
	var part := add_responder("listed", ears, {min_attenuation = 0.6})
	part.on(Blast, note("keen"), {min_attenuation = 0.1})
	check_eq(blast(), ["keen"])
	part.min_attenuation = 0.5
	check_eq(blast(), ["listed", "keen"])


func test_chance_grows_with_attenuation_and_sensitivity() -> void:
	var ears = add(PingListener3D.new(), {position = Vector3(3.75, 0, 0)})
	add_responder("plain", ears, {by_chance = true})
	add_responder("keen", ears, {by_chance = true, sensitivity = 4.0})
	add_responder("deaf", ears, {by_chance = true, sensitivity = 0.0})
	for _index in 1000:
		Pings.emit(Blast.new())
	var names := step()
	check_near(names.count("plain"), 250, 70, "five standard deviations")
	check_eq([names.count("keen"), names.count("deaf")], [1000, 0])


func test_bad_values_on_a_responder_change_nothing() -> void:
	var part := add_responder("part", add(PingListener3D.new()))
	var mistakes := {min_attenuation = 1.5, sensitivity = INF, default_response = 7}
	for property in mistakes:
		var before = part.get(property)
		expect_error(property)
		part.set(property, mistakes[property])
		check_eq(part.get(property), before)


func _wait_then_note(_ping: Ping, locality: PingLocality) -> void:
	await resumed
	heard.append(locality.distance)


func _swapped(_locality: PingLocality, _ping: Ping) -> void:
	pass


func _with_label(_ping: Blast, _locality: PingLocality, label: String) -> void:
	heard.append(label)


func _with_default(_ping: Ping, _locality: PingLocality, label := "default") -> void:
	heard.append(label)
