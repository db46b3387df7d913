extends Node3D
## One machine of a game of three. Arguments: "server", "Ann" or "Bob"; the port; and a file whose
## appearance tells Bob to join. The server leads, and each prints what it hears as JSON.

signal answered

const Blast := preload("res://tests/addon/support/blast.gd")
const Footstep := preload("res://tests/addon/support/footstep.gd")
const Stomp := preload("res://tests/addon/support/stomp.gd")
const Twin := preload("twin.gd")

var _role := OS.get_cmdline_user_args()[0]
var _act := ""
var _ids := {server = 1}
var _network := PingNetwork.new()
var _twin := Twin.new()
var _siren: Ping


func _ready() -> void:
	_build()
	var peer := ENetMultiplayerPeer.new()
	var port := int(OS.get_cmdline_user_args()[1])
	var flag := OS.get_cmdline_user_args()[2]
	if _role == "server":
		peer.set_bind_ip("127.0.0.1")
		peer.create_server(port)
		multiplayer.multiplayer_peer = peer
		FileAccess.open(flag + "Ann", FileAccess.WRITE)
		await _lead(flag)
		get_tree().quit()
		return
	while not FileAccess.file_exists(flag + _role):
		await _wait(0.05)
	peer.create_client("127.0.0.1", port)
	multiplayer.multiplayer_peer = peer
	await multiplayer.connected_to_server
	await _wait(0.1)
	_introduce.rpc_id(1, _role)
	multiplayer.server_disconnected.connect(_on_server_gone)


func _on_server_gone() -> void:
	if _role == "Bob":
		return
	await _wait(0.1)
	_note(["live after the server left", Pings.get_live().size()])
	get_tree().quit()


func _lead(flag: String) -> void:
	await answered
	await _play("early", "server")
	FileAccess.open(flag + "Bob", FileAccess.WRITE)
	await _play("late join", "")
	for act: String in ["near", "walk over", "cancel", "server calls"]:
		await _play(act, "server")
	for act: String in ["client", "client calls", "forbidden", "malformed", "flood"]:
		await _play(act, "Ann")
	get_tree().paused = true
	await _play("pause", "Bob")
	_begin.rpc("unpause", "", _ids)
	get_tree().paused = false
	await _wait(0.2)
	await _play("leave", "Bob")


func _play(act: String, actor: String) -> void:
	_begin.rpc(act, actor, _ids)
	if actor != "server":
		await answered
	await _wait(0.6)
	if _ids.size() == 3:
		_note(["dropped", _network.dropped.get(_ids.Ann, 0), "live", Pings.get_live().size()])


@rpc("any_peer")
func _introduce(role: String) -> void:
	_ids[role] = multiplayer.get_remote_sender_id()
	answered.emit()


@rpc("call_local")
func _begin(act: String, actor: String, ids: Dictionary) -> void:
	_act = act
	_ids = ids
	for role: String in ["Ann", "Bob"]:
		get_node(role).set_multiplayer_authority(ids.get(role, 1))
	if actor == _role:
		await call("_" + act.replace(" ", "_"))
		if _role != "server" and act != "leave":
			_introduce.rpc_id(1, _role)


func _early() -> void:
	var knock := KnockPing.new()
	Pings.emit(knock, $Ann)
	knock.times = 2
	knock.names = ["[b]é"]
	knock.towards = Vector3(1, 2, 3)
	Pings.emit(KnockPing.new()).cancel()
	Pings.emit(Stomp.new())
	_siren = Blast.new()
	_siren.duration = 600
	_siren.interval = 0.25
	Pings.broadcast(_siren)
	await _wait(0.3)
	var before := _network.bytes_sent
	Pings.emit(Footstep.new(), $Ann)
	await _wait(0.1)
	_note(["bytes", _network.bytes_sent - before])


func _near() -> void:
	_note(["siren ends at", 600 - _siren.age])
	Pings.emit_at(Footstep.new(), $Ann.position)
	var hum := Footstep.new()
	hum.surface = &"hum"
	hum.duration = INF
	Pings.emit_at(hum, Vector3(50, 0, 0))


func _walk_over() -> void:
	$Bob.position.x = 60


func _cancel() -> void:
	Pings.clear()


func _server_calls() -> void:
	_twin.call_client(_ids.Bob, &"kick", "only Bob")
	_twin.call_clients(&"kick", "all")
	_twin.call_server(&"jump", 1)


func _client() -> void:
	var knock := KnockPing.new()
	knock.times = 7
	knock.team = &"forged"
	Pings.emit(knock, $Ann)
	Pings.emit(KnockPing.new(), $Bob)
	Pings.emit(Blast.new(), $Ann)


func _client_calls() -> void:
	_twin.call_server(&"jump", 2.5)


# What a changed client could do: it believes in other terms, or in owning more.
func _forbidden() -> void:
	_network.replications[1].from_clients = true
	Pings.emit(Blast.new(), $Ann)
	$Bob.set_multiplayer_authority(_ids.Ann)
	Pings.emit(KnockPing.new(), $Bob)
	Pings.emit_at(KnockPing.new(), Vector3(99, 0, 0), $Ann)
	Pings.broadcast(KnockPing.new(), $Ann)
	var loud := KnockPing.new()
	loud.radius = 21
	Pings.emit(loud, $Ann)
	_twin.allow_remote(_twin.secret, PingComponent.Callers.ANYONE)
	_twin.call_server(&"secret")
	_twin.call_server(&"kick", "the server")
	_twin.call_server(&"jump", "high")
	$Ears/Twin.call_server(&"order", "many")


func _malformed() -> void:
	var whole_object := var_to_bytes_with_objects(["Ann/Twin", "jump", [RefCounted.new()]])
	var huge := PackedByteArray()
	huge.resize(5000)
	for data: Variant in [
		"text",
		PackedByteArray([2, 0, 0]),
		PackedByteArray([99]),
		PackedByteArray([5, whole_object.size(), 0]) + whole_object,
		huge,
	]:
		_network.rpc_id(1, &"_take_reliably", data)


func _flood() -> void:
	await _wait(1.0)
	for _ping in 1000:
		var knock := KnockPing.new()
		knock.times = 0
		Pings.emit(knock, $Ann)
	await _wait(0.5)


func _pause() -> void:
	$Bob.position.x = 60
	var knock := KnockPing.new()
	knock.duration = INF
	Pings.emit(knock, $Bob)
	await _wait(0.1)
	knock.cancel()


func _leave() -> void:
	var knock := KnockPing.new()
	knock.duration = INF
	Pings.emit(knock, $Bob)
	await _wait(0.3)
	_introduce.rpc_id(1, _role)
	await _wait(0.05)
	multiplayer.multiplayer_peer.close()
	get_tree().quit()


func _build() -> void:
	for type: Script in [KnockPing, Blast, Footstep]:
		var terms := PingReplication.new()
		terms.type = type
		terms.from_clients = type == KnockPing
		terms.near_only = type == Footstep
		terms.reliable = type != Footstep
		_network.replications.append(terms)
	_network.client_rate = 50
	_add(_network, "Network", self)
	for role: String in ["Ann", "Bob"]:
		_add(PingObserver3D.new(), "Observer", _add(Node3D.new(), role, self)).radius = 5
	$Bob.position.x = 100
	_add(_twin, "Twin", $Ann).called.connect(_note)
	var ears: Node = _add(PingGlobalListener.new(), "Ears", self)
	ears.on(Ping, _on_ping)
	var python := PingPythonComponent.new()
	python.file = "res://tests/addon/net/twin.py"
	python.signalled.connect(func(what, arguments): _note(["python", what] + arguments))
	_add(python, "Twin", ears)


func _add(node: Node, title: String, parent: Node) -> Variant:
	node.name = title
	parent.add_child(node)
	return node


func _on_ping(ping: Ping, _locality: PingLocality) -> Ping.Response:
	var source: Variant = ping.source.name if ping.source else null
	if ping is KnockPing:
		_note(["knock", ping.times, ping.names, ping.towards.z, ping.team, source, ping.peer_id])
	elif ping is Footstep:
		_note(["stomp" if ping is Stomp else "step", ping.surface])
	else:
		_note(["blast", ping.duration])
	if ping.duration:
		ping.ended.connect(_note.bind(["ended"]))
	return Ping.Response.ACKNOWLEDGE


func _note(words: Array) -> void:
	print("noted ", JSON.stringify([_act, words, _ids]))


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds).timeout
