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
