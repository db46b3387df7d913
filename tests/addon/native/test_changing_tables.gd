extends "../support/stage.gd"
## The native loops point into the host's tables, and keep notes in them, while scripts change them.

const MANY := 1500


class Sigh:
	extends Ping


func test_a_handler_may_make_every_table_grow_and_switch_off_a_later_row() -> void:
	var ears := [0.1, 0.2, 0.3].map(_add_listener)
	ears[0].on(Blast, _first)
	var later: PingHandle = ears[1].on(Blast, _first)
	ears[2].on(Blast, _second)
	check_eq(blast(), ["first", "first", "second"])
	var grow := func(ping: Ping, _at):
		for _each in MANY if ping.position == Vector3.ZERO else 0:
			Pings.emit_at(Ping.new(), FAR)
			ears[0].on(Sigh, func(_ping, _at): pass)
		later.remove()
	_add_listener(0.0).on(Blast, grow)
	check_eq(blast(), ["first", "second"])
	check_eq(Pings.get_live().size(), MANY)


func test_a_handler_is_not_taken_for_the_one_that_had_its_index() -> void:
	var ears := _add_listener(0.0)
	for callable: Callable in [_first, _second, note("lambda"), _first]:
		var handle := ears.on(Blast, callable)
		check_eq(blast(), ["lambda" if callable.is_custom() else callable.get_method().substr(1)])
		handle.remove()
		step()


func test_live_pings_stay_oldest_first_as_their_indices_are_reused() -> void:
	var live := []
	for turn in 12:
		Pings.emit(Blast.new())
		live += [Pings.emit(endless()), Pings.emit(endless())]
		live.pop_at(turn * 7 % live.size()).cancel()
		step()
		check_eq(Pings.get_live(), live)


func test_options_keep_their_rows_as_the_columns_grow_and_shrink() -> void:
	add(PingListener3D.new(), {mask = 1}).on(Blast, _first)
	for count: int in [3, MANY, 3, 3, MANY]:
		for index in count:
			Pings.emit(with(Blast.new(), {} if index % 3 else {layers = 2}))
		check_eq(step().size(), count - floori(count / 3.0))


func test_a_source_is_read_afresh_at_each_emit() -> void:
	add_ears("near")
	add_ears("far", FAR)
	var window: SubViewport = add(SubViewport.new(), {own_world_3d = true})
	add_ears("elsewhere", FAR, window)
	var source := add_spot()
	check_eq([_blast_from(source), _blast_from(source)], [["near"], ["near"]])
	source.position = FAR
	check_eq(_blast_from(source), ["far"])
	source.reparent(window)
	check_eq(_blast_from(source), ["elsewhere"])
	var pings := [Pings.emit(Blast.new(), source)]
	check_eq([pings[0].source, Pings.get_live(null, source)], [source, pings])
	pings.append(Pings.emit(Blast.new(), source))
	check_eq(Pings.get_live(null, source), pings)
	window.remove_child(source)
	expect_error("is not in the tree")
	check_eq(Pings.emit(Blast.new(), source), null)
	source.free()


func _blast_from(source: Node) -> Array:
	Pings.emit(Blast.new(), source)
	return step()


func _add_listener(x: float) -> PingListener3D:
	return add(PingListener3D.new(), {position = Vector3(x, 0, 0)})


func _first(_ping: Ping, _at: PingLocality) -> void:
	heard.append("first")


func _second(_ping: Ping, _at: PingLocality) -> void:
	heard.append("second")
