extends "../../support/stage.gd"
## The pings of one step share their columns, and no ping may get another's options.

const Fields := preload("res://addons/pings/protocol/fields.gd")
const EVERY_PING := [&"id", &"type", &"position", &"radius", &"space"]


func test_an_option_holds_only_for_the_ping_that_sets_it() -> void:
	add(PingListener3D.new(), {mask = 1}).on(Ping, func(ping, _at): heard.append(ping.radius))
	var options := [{}, {layers = 2}, {}, {delay = 0.15}, {layers = 3}, {}]
	for index in options.size():
		Pings.emit(with(Ping.new(), options[index].merged({radius = index + 1.0})))
	check_eq(step(), [1.0, 3.0, 5.0, 6.0])
	check_eq(step(0.2), [4.0])


func test_pings_of_every_kind_of_place_share_a_step() -> void:
	add_ears("near")
	add_ears("far", FAR)
	add(PingListener2D.new()).on(Ping, note("2d"))
	Pings.emit(Blast.new())
	Pings.emit_at_2d(Blast.new(), Vector2.ZERO)
	Pings.emit(Blast.new(), add_spot(FAR))
	Pings.emit(Blast.new())
	check_eq(step(), ["near", "2d", "far", "near"])


func test_a_preset_fills_no_more_columns_than_a_new_ping() -> void:
	check_eq(_columns_of(Blast.new()).keys(), EVERY_PING)
	check_eq(_columns_of(reloaded(Blast.new(), "tres")).keys(), EVERY_PING)
	var urgent := reloaded(with(Blast.new(), {priority = 2}), "tres")
	check_eq(_columns_of(urgent).keys(), EVERY_PING + [&"priority"])


func test_every_field_of_the_schema_goes_from_a_preset_to_its_column() -> void:
	for field: StringName in Fields.PING:
		var value: Variant = _other_than(Fields.PING[field])
		var preset = with(Ping.new(), {field: value, &"resource_local_to_scene": true})
		var column: Variant = _columns_of(preset)[field]
		check_eq(type_convert(column[0], typeof(value)), value, field)


func test_a_ping_that_is_cancelled_and_changed_in_one_step_keeps_each_emits_options() -> void:
	var ping := Pings.emit(with(Blast.new(), {priority = 2}))
	ping.cancel()
	ping.priority = 5
	check_eq(_columns_of(ping).priority, [2, 5])


func test_a_ping_that_is_emitted_again_forgets_its_last_place_and_source() -> void:
	add_ears("near")
	add_ears("far", FAR)
	var ping := Pings.broadcast(Blast.new(), add_spot())
	check_eq(step().size(), 2)
	Pings.emit_at_2d(ping, Vector2.ZERO)
	check_eq([ping.source, step()], [null, []])
	Pings.emit_at(ping, FAR)
	check_eq(step(), ["far"])


func test_echoes_are_counted_also_when_the_cause_is_cancelled_first() -> void:
	var answer := func(ping: Ping, _at):
		ping.cancel()
		Pings.emit(Blast.new())
		heard.append(Pings._live.echo_of(Blast.new()))
	add(PingListener3D.new()).on(Blast, answer)
	check_eq([blast(), step(), step()], [[1], [2], [3]])
	Pings.clear()
	step()
	check_eq(blast(), [1], "a new ping doesn't take the echo of one that had its index")


func test_a_node_that_has_left_its_world_but_not_yet_the_tree_can_be_a_source() -> void:
	add_ears("guard")
	var level := add_spot()
	var victim := add_spot(Vector3.ZERO, level)
	level.child_exiting_tree.connect(func(child): Pings.emit_at(Blast.new(), Vector3.ZERO, child))
	victim.free()
	check_eq(step(), ["guard"])


# Takes the columns away, so the core never hears of the ping.
func _columns_of(ping: Ping) -> Dictionary:
	var live := Pings.emit(ping)
	var columns: Dictionary = Pings._live.emits.take()
	Pings._live.end(Pings._live.id_of(live))
	return columns


func _other_than(value: Variant) -> Variant:
	if value is bool:
		return not value
	return &"other" if value is StringName else value + 1
