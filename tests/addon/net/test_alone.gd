extends "res://tests/addon/support/stage.gd"

const EngineProcess := preload("res://tests/faults/engine_process.gd")
const Twin := preload("twin.gd")

const CLIENT := 5


func test_with_no_peer_a_network_does_nothing_and_the_server_is_oneself() -> void:
	var network: PingNetwork = add(PingNetwork.new())
	var twin: Twin = add(Twin.new())
	twin.called.connect(func(words: Array): heard.append(words))
	await physics_ticks(2)
	twin.call_server(&"jump", 2.0)
	twin.call_clients(&"kick", "nobody")
	check_eq([take_heard(), twin.remote_caller], [[["jump", 2.0, 1]], 0])
	check_eq([network._link.connection, Pings._live.announces], [null, false])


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
		check(network._link.connection != null, "it is hosting")
		if closes:
			peer.close()
			expect_error("the multiplayer peer is closed")
		else:
			multiplayer.multiplayer_peer = null
		twin.call_server(&"jump", 1.0)
		twin.call_clients(&"kick", "nobody")
		check_eq(blast(twin), [] if closes else [["jump", 1.0, 1]])
		await physics_ticks(2)
		check_eq([network._link.connection, Pings._live.announces], [null, false])
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_an_endless_ping_goes_on_if_its_source_reloads_before_its_first_pulse() -> void:
	var player := _add_player()
	_receive_footstep(await _host_a_client(), {delay = 2.0, duration = INF, interval = 2.0})
	add(PingGlobalListener.new()).on(Footstep, func(ping, _locality): heard.append(ping.source))
	player.free()
	check_eq(step(0.25), [])
	player = add(Node3D.new(), {name = "Player"})
	check_eq([step(0.25), Pings.get_live()[0].source], [[], null], "it isn't the client's yet")
	player.set_multiplayer_authority(CLIENT)
	for _quarter in 20:
		Pings.step(0.25)
	check_eq(take_heard(), [player, player], "at 2.25 s and, a step late, at 4.5 s")
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_a_clients_ping_is_still_known_after_the_engine_has_lost_the_connection() -> void:
	_add_player()
	var connection := await _host_a_client()
	_receive_footstep(connection, {duration = INF})
	step()
	if Pings.transport == "process":
		expect_warning("the engine was restarted")
		EngineProcess.signal_it("KILL")
	else:
		connection._open()
	check_eq(Pings.get_live().size(), 1)
	var stop := PackedByteArray([4, 1, 0, 0, 0])
	connection.receive(CLIENT, stop)
	check_eq(Pings.get_live(), [])
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func test_a_field_of_the_wrong_type_is_refused() -> void:
	_add_player()
	var connection := await _host_a_client()
	expect_warning("the field surface has the wrong type")
	_receive_footstep(connection, {surface = 3})
	check_eq(Pings.get_live(), [])
	_receive_footstep(connection, {})
	check_eq(Pings.get_live().size(), 1, "its number is free again")
	multiplayer.multiplayer_peer = OfflineMultiplayerPeer.new()


func _add_player() -> Node3D:
	var player: Node3D = add(Node3D.new(), {name = "Player"})
	player.set_multiplayer_authority(CLIENT)
	return player


# The server's connection, which takes the client to have said hello.
func _host_a_client() -> RefCounted:
	var network := _add_network()
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(0)
	multiplayer.multiplayer_peer = peer
	await physics_ticks(2)
	network._link.connection._peers = [CLIENT]
	network._link.connection._open()
	return network._link.connection


# The client's ping number 1, of radius 1, from the player.
func _receive_footstep(connection: RefCounted, fields: Dictionary) -> void:
	var names: Array = connection._facts.describe_types()[0].defaults.keys()
	var changes := {}
	for field: String in fields:
		changes[names.find(field)] = fields[field]
	var message := StreamPeerBuffer.new()
	message.put_data(PackedByteArray([2, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1]))
	message.put_data(PackedFloat32Array([0, 0, 0, 1]).to_byte_array())
	for part: PackedByteArray in [("%s/Player" % name).to_utf8_buffer(), var_to_bytes(changes)]:
		message.put_u16(part.size())
		message.put_data(part)
	connection.receive(CLIENT, message.data_array)


func _add_network() -> PingNetwork:
	var network := PingNetwork.new()
	network.replications = [with(PingReplication.new(), {type = Footstep, from_clients = true})]
	return add(network)
