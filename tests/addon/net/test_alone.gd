extends "res://tests/addon/support/stage.gd"

const Twin := preload("twin.gd")


func test_with_no_peer_a_network_does_nothing_and_the_server_is_oneself() -> void:
	var network: PingNetwork = add(PingNetwork.new())
	var twin: Twin = add(Twin.new())
	twin.called.connect(func(words: Array): heard.append(words))
	await physics_ticks(2)
	twin.call_server(&"jump", 2.0)
	twin.call_clients(&"kick", "nobody")
	check_eq([take_heard(), twin.remote_caller], [[["jump", 2.0, 1]], 0])
	check_eq([network._link, Pings._live.announces], [null, false])


func test_mistakes_are_named() -> void:
	add(PingNetwork.new())
	var twin: Twin = add(Twin.new())
	expect_error("has a PingNetwork already")
	add(PingNetwork.new())
	expect_error("mark it with allow_remote")
	twin.call_server(&"secret")
	expect_error("jump doesn't take those arguments")
	twin.call_server(&"jump")
	expect_error("peer 9 is not connected")
	twin.call_client(9, &"jump", 1.0)
	expect_error("one of the component's own methods")
	twin.allow_remote(func(): pass)


func test_a_game_may_drop_or_close_its_peer_at_any_moment() -> void:
	var network := _add_network()
	var twin: Twin = add(Twin.new())
	twin.called.connect(func(words: Array): heard.append(words))
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	for closes: bool in [false, true, false]:
		peer.close()
		check_eq(peer.create_server(0), OK)
		multiplayer.multiplayer_peer = peer
		await physics_ticks(2)
		check(network._link != null, "it is hosting")
		if closes:
			peer.close()
			expect_error("the multiplayer peer is closed")
		else:
			multiplayer.multiplayer_peer = null
		twin.call_server(&"jump", 1.0)
		twin.call_clients(&"kick", "nobody")
		check_eq(blast(twin), [] if closes else [["jump", 1.0, 1]])
		await physics_ticks(2)
		check_eq([network._link, Pings._live.announces], [null, false])
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_an_endless_ping_goes_on_if_its_source_reloads_before_its_first_pulse() -> void:
	var network := _add_network()
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	multiplayer.multiplayer_peer = peer
	await physics_ticks(2)
	var player: Node3D = add(Node3D.new(), {name = "Player"})
	player.set_multiplayer_authority(5)
	var entry := {kind = "Emit", number = 1, type = 0, origin = 5, placed = true, is_2d = false}
	entry.merge({position = Vector3.ZERO, radius = 1.0, source = "%s/Player" % name})
	entry.changes = {delay = 2.0, duration = INF, interval = 2.0}
	check_eq(network._link._arrivals.take(5, entry), "")
	add(PingGlobalListener.new()).on(Blast, func(ping, _locality): heard.append(ping.source))
	player.free()
	check_eq(step(0.25), [])
	player = add(Node3D.new(), {name = "Player"})
	check_eq([step(0.25), Pings.get_live()[0].source], [[], null], "it isn't the client's yet")
	player.set_multiplayer_authority(5)
	for _quarter in 20:
		Pings.step(0.25)
	check_eq(take_heard(), [player, player], "at 2.25 s and, a step late, at 4.5 s")
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _add_network() -> PingNetwork:
	var network := PingNetwork.new()
	network.replications = [with(PingReplication.new(), {type = Blast})]
	return add(network)
