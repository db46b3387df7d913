extends Node
## One machine of a game of two, with levels, saves, pauses and players who leave. Arguments: "host"
## or "guest"; a TCP and a UDP port; and a file that appears once the host listens. The host leads,
## has the guest call the methods below, and prints what both see as JSON.

signal answered(value: Variant)

const Twin := preload("twin.gd")


class Hum:
	extends Ping
	@export var label := ""


class Parcel:
	extends Ping
	@export var text := ""


var _arguments := OS.get_cmdline_user_args()
var _player_id := 1
var _twin := Twin.new()
var _hums := []
var _parcels := []
var _calls := []


func _ready() -> void:
	process_mode = Node.PROCESS_MODE_ALWAYS
	Engine.max_fps = 120
	_add(_twin, "Twin").called.connect(_calls.append)
	var ears: PingGlobalListener = _add(PingGlobalListener.new(), "Ears")
	ears.on(Hum, _on_hum)
	ears.on(Parcel, func(parcel, _locality): _parcels.append(parcel.text.length()))
	load_network()
	var peer := WebSocketMultiplayerPeer.new()
	if _arguments[0] == "host":
		peer.create_server(int(_arguments[1]), "127.0.0.1")
		multiplayer.multiplayer_peer = peer
		await _lead()
		get_tree().quit()
	else:
		await _until(func(): return FileAccess.file_exists(_arguments[3]))
		peer.create_client("ws://127.0.0.1:" + _arguments[1])
		multiplayer.multiplayer_peer = peer


func _lead() -> void:
	load_level()
	hum("Guard", "endless", INF)
	hum("Guard", "finite", 600)
	hum("Sprite", "flat", INF)
	FileAccess.open(_arguments[3], FileAccess.WRITE)
	await multiplayer.peer_connected
	_note("guest's build", await _guest("build"))
	await _seat_the_guest()
	for act: Callable in _acts():
		await act.call()


func _acts() -> Array:
	return [_levels, _saves, _pauses, _crowds, _networks, _leaving]


func _seat_the_guest() -> void:
	seat(multiplayer.get_peers()[0])
	await _guest("seat", [_player_id])
	await _guest("live")


func _levels() -> void:
	$Level/Guard.position.x = 50
	$Level/Sprite.position.x = 50
	await _see("joined")
	await _guest("load_level", [50])
	await _see("level loaded")
	await _guest("load_level", [50])
	await _see("level swapped")
	await _guest("free_level")
	await _see("level freed")
	await _guest("load_level", [50])
	await _see("level reloaded")

	$Level/Guard.name = "Captain"
	await _guest("free_level")
	await _guest("load_level", [50, "Captain"])
	await _see("source renamed")

	await _guest("hum", ["Player", "guest's", INF])
	free_level()
	await _see("host's level freed")
	await _guest("load_level")
	load_level()
	await _see("host's level reloaded")
	cancel("finite")


func _saves() -> void:
	hum("Guard", "saved", INF)
	await _see("before the saves")
	var save := Pings.save_state()
	await _guest("save_and_load")
	await _see("guest loaded")
	hum("Guard", "unsaved", INF)
	await _see("played on")
	hum("Guard", "never pulsed", 0)
	Pings.load_state(save)
	await _see("host loaded")
	await _guest("cancel", ["guest's"])
	cancel("saved")
	await _see("cancelled after the loads")


func _pauses() -> void:
	hum("Guard", "cancelled", INF)
	await _guest("live")
	pause(true)
	cancel("cancelled")
	hum("Guard", "from the menu", INF)
	await _guest("chatter")
	_twin.call_clients(&"kick", "paused")
	await _see("host paused")
	_note("calls of the pause", [take_calls(), await _guest("take_calls")])
	pause(false)
	cancel("from the menu")
	await _guest("live")
	_note("heard after the host's pause", take_parcels().size())

	await _guest("take_parcels")
	await _guest("pause", [true])
	parcels(300, 0)
	_twin.call_clients(&"kick", "paused")
	await _guest("chatter")
	_note("calls of the guest's pause", [take_calls(), await _guest("take_calls")])
	var while_paused := take_parcels().size()
	await _guest("pause", [false])
	_note("heard of the guest's pause", [while_paused, (await _guest("take_parcels")).size()])

	_run.rpc("chatter", [])
	OS.delay_msec(1500)
	await answered
	await _guest("take_parcels")
	_note("heard after a stall", [take_parcels().size(), take_calls()])


func _crowds() -> void:
	parcels(800, 60)
	for _call in 100:
		_twin.call_clients(&"kick", "x".repeat(1000))
	_note("crowd", await _guest("await_parcels", [800]))
	_note("crowd of calls", await _guest("take_calls"))
	# More than the system's own buffers hold for a guest who isn't reading.
	_run.rpc("stall", [])
	await _frames()
	parcels(150, 65_500)
	await answered
	_note("heavy crowd", await _guest("await_parcels", [150]))
	take_parcels()
	await _guest("parcels", [1, 65_400])
	_note("heavy parcel of the guest's", await await_parcels(1))


func _networks() -> void:
	hum("Guard", "host's", INF)
	await _guest("hum", ["Player", "guest's", INF])
	await _see("before the networks")
	await _guest("load_network")
	await _guest("live")
	await _see("guest's network reloaded")
	load_network()
	await _guest("live")
	await _see("host's network reloaded")
	_note("dropped", [dropped(), await _guest("dropped")])


func _leaving() -> void:
	pause(true)
	_run.rpc("leave_and_host", [])
	await multiplayer.peer_disconnected
	pause(false)
	await _frames()
	_note("after the guest left", [live(), take_parcels()])
	await _leave()
	await _until(func(): return FileAccess.file_exists(_arguments[3] + " again"))
	var peer := ENetMultiplayerPeer.new()
	peer.create_client("127.0.0.1", int(_arguments[2]))
	multiplayer.multiplayer_peer = peer
	await multiplayer.connected_to_server
	await _guest("live")
	await _see("roles swapped")
	_run.rpc("quit", [])
	await multiplayer.server_disconnected
	await _frames()
	_note("alone", live())


func build() -> Array:
	return ["debug" if OS.is_debug_build() else "release", Pings.transport]


func load_network() -> void:
	if has_node("Network"):
		$Network.free()
	var network := PingNetwork.new()
	network.client_rate = 200
	network.client_bytes = 0xFFFF
	for type: Script in [Hum, Parcel]:
		network.replications.append(PingReplication.new())
		network.replications[-1].type = type
		network.replications[-1].from_clients = true
	_add(network, "Network")


func seat(peer_id: int) -> void:
	_player_id = peer_id
	_twin.set_multiplayer_authority(peer_id)
	if has_node("Level"):
		$Level/Player.set_multiplayer_authority(peer_id)


## The player outlives the guest's own levels.
func load_level(x := 0.0, guard := "Guard") -> void:
	free_level()
	var level: Node = $Level if has_node("Level") else _add(Node.new(), "Level")
	_add(Node3D.new(), guard, level).position.x = x
	_add(Node2D.new(), "Sprite", level).position.x = x
	if not level.has_node("Player"):
		_add(Node3D.new(), "Player", level).set_multiplayer_authority(_player_id)


func free_level() -> void:
	for node in $Level.get_children() if has_node("Level") else []:
		if node.name != "Player" or _arguments[0] == "host":
			node.free()


func hum(source: String, label: String, duration: float) -> void:
	var ping := Hum.new()
	ping.label = label
	ping.duration = duration
	ping.follows_source = true
	Pings.emit(ping, $Level.get_node(source))


func cancel(label: String) -> void:
	for ping in Pings.get_live(Hum):
		if ping.label == label:
			ping.cancel()


func parcels(count: int, length: int) -> void:
	for _parcel in count:
		var parcel := Parcel.new()
		parcel.text = "x".repeat(length)
		Pings.emit(parcel, $Level/Player)


## More pings than the client_rate, but in over a second.
func chatter() -> void:
	parcels(150, 0)
	await get_tree().create_timer(1.1).timeout
	parcels(150, 0)
	_twin.call_server(&"jump", 1.0)
	await get_tree().create_timer(0.8).timeout


func save_and_load() -> void:
	Pings.load_state(Pings.save_state())


func pause(is_paused: bool) -> void:
	get_tree().paused = is_paused


func stall() -> void:
	OS.delay_msec(700)


func leave_and_host() -> void:
	parcels(1, 7)
	await _frames()
	await get_tree().create_timer(0.3).timeout
	await _leave()
	var peer := ENetMultiplayerPeer.new()
	peer.set_bind_ip("127.0.0.1")
	peer.create_server(int(_arguments[2]))
	multiplayer.multiplayer_peer = peer
	FileAccess.open(_arguments[3] + " again", FileAccess.WRITE)


func quit() -> void:
	multiplayer.multiplayer_peer.close()
	get_tree().quit()


func live() -> Dictionary:
	var by_label := {}
	for ping in Pings.get_live(Hum):
		var source: Variant = ping.source.name if ping.source else null
		by_label.get_or_add(ping.label, []).append([source, ping.position.x, ping.peer_id != 0])
	return by_label


func dropped() -> Array:
	return $Network.dropped.values()


func take_hums() -> Array:
	return _take(_hums)


func take_parcels() -> Array:
	return _take(_parcels)


func take_calls() -> int:
	return _take(_calls).size()


## How many came, and the sum of their lengths.
func await_parcels(count: int) -> Array:
	await _until(func(): return _parcels.size() >= count)
	return [_parcels.size(), take_parcels().reduce(func(sum, length): return sum + length, 0)]


# In the middle of a frame, with a call on its way out, and pings and calls to follow.
func _leave() -> void:
	_twin.call_server(&"jump", 1.0)
	await get_tree().physics_frame
	multiplayer.multiplayer_peer = null
	parcels(1, 0)
	_twin.call_server(&"jump", 1.0)
	await _frames()


func _on_hum(ping: Hum, _locality: PingLocality) -> Ping.Response:
	_hums.append(ping.label)
	return Ping.Response.ACKNOWLEDGE


func _see(moment: String) -> void:
	var guest: Dictionary = await _guest("live")
	_note(moment, {host = live(), guest = guest, heard = await _guest("take_hums")})


func _guest(method: String, arguments := []) -> Variant:
	await _frames()
	_run.rpc(method, arguments)
	var value: Variant = await answered
	await _frames()
	return value


@rpc("any_peer")
func _run(method: String, arguments: Array) -> void:
	await _frames()
	var value: Variant = await callv(method, arguments)
	if method not in ["leave_and_host", "quit"]:
		await _frames()
		_answer.rpc(value)


@rpc("any_peer")
func _answer(value: Variant) -> void:
	answered.emit(value)


# A whole step, and a whole frame.
func _frames() -> void:
	await get_tree().physics_frame
	await get_tree().process_frame
	await get_tree().process_frame


func _until(condition: Callable) -> void:
	while not condition.call():
		await get_tree().process_frame


func _take(items: Array) -> Array:
	var taken := items.duplicate()
	items.clear()
	return taken


func _add(node: Node, title: String, parent: Node = self) -> Variant:
	node.name = title
	parent.add_child(node)
	return node


func _note(moment: String, value: Variant) -> void:
	print("noted ", JSON.stringify([moment, value]))
