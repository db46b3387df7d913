extends "../../support/stage.gd"
## A source's pings are found through an index, which must never show.


func test_pings_are_found_however_and_whenever_they_were_emitted() -> void:
	var guard := add_spot()
	var early := Pings.emit(endless(), guard)
	Pings.emit(endless(), add_spot())
	check_eq(Pings.get_live(null, guard), [early])
	var plain := Pings.emit(Footstep.new(), guard)
	var placeless := Pings.broadcast(endless(), guard)
	var threaded: Ping = on_a_thread(Pings.emit.bind(endless(), guard))
	check_eq(Pings.get_live(null, guard), [early, plain, placeless, threaded])
	check_eq(Pings.get_live(Footstep, guard), [plain])
	step()
	check_eq(Pings.get_live(null, guard), [early, placeless, threaded])
	Pings.cancel_from(guard)
	check_eq([Pings.get_live(null, guard), Pings.get_live().size()], [[], 1])


func test_a_ping_that_is_emitted_again_belongs_to_its_new_source() -> void:
	var first := add_spot()
	var second := add_spot()
	var ping := Pings.emit(endless(), first)
	Pings.cancel_from(first)
	Pings.emit(ping, second)
	check_eq([Pings.get_live(null, first), Pings.get_live(null, second)], [[], [ping]])
	Pings._live.change_sources({ping: first}, Pings._host.wire)
	check_eq([Pings.get_live(null, first), Pings.get_live(null, second)], [[ping], []])


func test_one_index_serves_a_crowd_and_does_not_keep_its_ended_pings() -> void:
	var crowd := range(2000).map(func(_index): return add_spot())
	Pings.cancel_from(self)
	var index: WeakRef = weakref(Pings._live._by_source)
	for guard in crowd:
		Pings.emit(Blast.new(), guard)
		Pings.cancel_from(guard)
	check_eq(Pings.get_live(), [])
	check(index.get_ref() and index.get_ref() == Pings._live._by_source)
	step()
	check_eq(index.get_ref(), null)


func test_freed_sources_that_are_no_nodes_are_looked_for_by_a_step_and_not_by_each_send() -> void:
	var hud := add_hud("hud")
	var quest := RefCounted.new()
	var quest_id := quest.get_instance_id()
	var ping := Pings.broadcast(endless(), quest)
	check_eq(step(), ["hud"])
	quest = null
	Pings.send(Blast.new(), hud)
	check_eq([take_heard(), Pings._host.anchors.by_object.has(quest_id)], [["hud"], true])
	check_eq([step(), ping.is_live], [[], false])
