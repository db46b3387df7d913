extends "../../support/stage.gd"
## Groups are polled, so only those that matter may be looked at.


func test_a_send_follows_its_chain_through_groups_that_have_just_changed() -> void:
	var captain := add_ears("captain")
	var radio := add_ears("radio", FAR)
	captain.forward_to(radio)
	radio.forward_to_group(&"officers")
	step()
	var officer := add_ears("officer", FAR)
	officer.forward_to_group(&"soldiers")
	officer.forward_to(captain)
	officer.add_to_group(&"officers")
	var soldier := add_ears("soldier", FAR)
	soldier.add_to_group(&"soldiers")
	Pings.send(Blast.new(), captain)
	check_eq(take_heard(), ["captain", "radio", "officer", "soldier"])
	soldier.remove_from_group(&"soldiers")
	Pings.send(Blast.new(), captain)
	check_eq(take_heard(), ["captain", "radio", "officer"])


func test_a_listener_that_comes_or_goes_disturbs_only_its_own_squads() -> void:
	var forwards := Pings._host.planning.forwards
	var soldiers := []
	for squad in [&"a", &"b", &"c"]:
		soldiers.append(add_spot())
		soldiers[-1].add_to_group(squad)
		add(PingListener3D.new()).forward_to_group(squad)
	soldiers[0].add_to_group(&"b")
	blast()
	check_eq(
		soldiers.map(func(each): return forwards._watchers[each.get_instance_id()].size()),
		[2, 1, 1]
	)
	add_ears("recruit", FAR, soldiers[0])
	check_eq(forwards.groups.values().map(func(group): return group.is_stale), [true, true, false])
	check_eq(blast(), ["recruit"])
	for child in get_children():
		child.free()
	check_eq(forwards._watchers, {})


func test_a_passenger_who_boards_disturbs_no_forward_to_the_truck() -> void:
	var truck := add_ears("truck", FAR)
	add(PingListener3D.new()).forward_to(truck)
	check_eq(blast(), ["truck"])
	add_ears("passenger", Vector3.ZERO, truck)
	check(not Pings._host.planning.forwards.is_due)
