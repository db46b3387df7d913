extends Node
## Sets up small situations in the yard, and prints what came of them as one line of JSON.

const HEIST := preload("res://scenes/yard/heist.tscn")

var _heist: Node3D
var _player: Thief
var _story: Array[String] = []
var _facts := {}


func _ready() -> void:
	var listener := PingGlobalListener.new()
	add_child(listener)
	listener.on(StoryPing, func(ping: StoryPing, _locality): _story.append(ping.text))
	for situation in [_patrols, _looks, _sounds, _camera, _guns, _hiding, _escape]:
		await situation.call()
	print(JSON.stringify(_facts))
	get_tree().quit()


func _patrols() -> void:
	await _start(Vector3(14.2, 0, -5.5), [])
	_player.hide()
	var map := _heist.get_world_3d().navigation_map
	_facts.off_the_mesh = 0.0
	for guard in _heist.get_node("Guards").get_children().filter(func(node): return node is Guard):
		for point: Vector3 in guard.patrol.curve.get_baked_points():
			var nearest := NavigationServer3D.map_get_closest_point(map, point)
			_facts.off_the_mesh = maxf(
				_facts.off_the_mesh, (nearest - point).slide(Vector3.UP).length()
			)
	var walker: Guard = _heist.get_node("Guards/YardGuard")
	walker.set_physics_process(true)
	await _wait(10.0)
	_facts.walked = walker.patrol.curve.get_closest_offset(walker.position) / walker.speed
	_facts.empty_handed = _story.duplicate()


func _looks() -> void:
	await _start(Vector3.ZERO, [])
	for mind in _heist.find_children("Mind"):
		mind.enabled = false
	_heist.get_node("Guards/YardGuard/Eyes").on(PingSight, func(_sight, _locality): pass)
	_heist.get_node("Guards/YardGuard/Torch").hide()
	_facts.standing = await _look(Vector3(5, 0, 2.5), Vector3(5, 0, 6.8))
	_facts.glass = await _look(Vector3(-12, 0, 0), Vector3(-11.5, 0, -6))
	_facts.door = await _look(Vector3(-6, 0, 0), Vector3(-6, 0, -4.5))
	_facts.tent = await _look(Vector3(9.8, 0, 3), Vector3(9.8, 0, 8))
	Input.action_press(&"sneak")
	_facts.crouching = await _look(Vector3(5, 0, 2.5), Vector3(5, 0, 6.8))
	_facts.thicket = await _look(Vector3(-4.6, 0, 3), Vector3(-4.6, 0, 7.2))
	Input.action_release(&"sneak")
	_facts.lit = await _look(Vector3(-1.2, 0, 2), Vector3(-1.2, 0, 6))
	_player.get_node("WantsUse").emit()
	_facts.dark = await _look(Vector3(-1.2, 0, 2), Vector3(-1.2, 0, 6))


func _look(from: Vector3, at: Vector3) -> Dictionary:
	var guard: Guard = _heist.get_node("Guards/YardGuard")
	guard.look_at_from_position(from, at)
	_player.position = at
	await _wait(0.4)
	var why := Pings.explain(_player.get_node("Figure/Visible").sight, guard.get_node("Eyes"))
	var prompt: String = _heist.get_node("Hud/%Deed").text
	return {
		why = why.text,
		gem = _heist.get_node("Hud/%Light").text,
		prompt = prompt if _heist.get_node("Hud/Prompt").visible else "",
	}


func _sounds() -> void:
	await _start(Vector3(-6, 0, -1.5), [])
	_heist.get_node("Guards/Clerk").position = Vector3(-7, 0, -5)
	_facts.clerk_hears = []
	for is_open in [false, true]:
		_heist.get_node("Doorway/Door").is_open = is_open
		await _wait(0.6)
		for pair in Pings.preview(_player.get_node("WalkStep").ping, _player):
			if pair[0].owner and pair[0].owner.name == &"Clerk":
				_facts.clerk_hears.append(pair[1].attenuation)


func _camera() -> void:
	await _start(Vector3(-4.5, 0, 0.7), [])
	for guard in _heist.get_node("Guards").get_children().filter(func(node): return node is Guard):
		guard.get_node("Eyes").enabled = false
	await _wait(2.0)
	_player.look_at_from_position(Vector3(-1.5, 0, 2), Vector3(-1.5, 0, 0))
	await _wish(["WantsReload", "WantsFire"])
	_facts.camera = _story.duplicate()


func _guns() -> void:
	await _start(Vector3(-9, 0, 1.4), [])
	_player.get_node("Figure/Visible").hide()
	_heist.get_node("Guards/StoreGuard").position = Vector3(-10, 0, 1.4)
	_heist.get_node("Guards/StoreGuard/Ears").enabled = false
	await _wish(["WantsReload"])
	_heist.get_node("Guards/StoreGuard/Gun/Listener/Grip").ancestors_only = false
	await _wish(["WantsReload"])
	_heist.get_node("Guards/StoreGuard/Gun/Listener/Grip").ancestors_only = true
	_heist.get_node("Guards/StoreGuard").position = Vector3(-13, 0, 1.4)
	await _wish(["WantsDrop"])
	await _wait(15.0)
	_facts.still_pulsing = Pings.get_live(DroppedWeaponPing).size()
	await _wish(["WantsUse"])
	_facts.pulsing_in_hand = Pings.get_live(DroppedWeaponPing).size()
	_facts.guns = _story.duplicate()


func _hiding() -> void:
	Input.action_press(&"sneak")
	await _start(Vector3(-4.6, 0, 7.2), [])
	await _wait(0.2)  # To duck.
	var guard: Guard = _heist.get_node("Guards/YardGuard")
	guard.look_at_from_position(Vector3(-4.6, 0, 4), _player.position)
	await _wait(3.0)
	_facts.in_a_bush = guard.get_node("Mind").awareness
	_player.position.z = 5.9
	await _wait(1.5)
	_facts.before_a_bush = guard.get_node("Mind").stage
	Input.action_release(&"sneak")


func _escape() -> void:
	await _start(Vector3(3, 0, -1.5), ["YardGuard"])
	var guard: Guard = _heist.get_node("Guards/YardGuard")
	while guard.get_node("Mind").stage != &"alerted":
		await _wait(0.1)
	_player.position = Vector3(13, 0, 8.2)
	_facts.chased_to = INF
	for look in 20:
		await _wait(0.1)
		_facts.chased_to = minf(_facts.chased_to, guard.position.distance_to(Vector3(3, 0, -1.5)))
	await _wait(25.0)
	var on_patrol := guard.patrol.curve.get_closest_point(guard.position)
	_facts.off_patrol = guard.position.distance_to(on_patrol)
	_facts.escape = _story.duplicate()


## Only the named guards walk.
func _start(player_at: Vector3, walkers: Array) -> void:
	if _heist:
		_heist.free()
	Pings.clear()
	_story.clear()
	_heist = HEIST.instantiate()
	_player = _heist.get_node("Player")
	_player.position = player_at
	add_child(_heist)
	for watcher in _heist.get_node("Guards").get_children():
		watcher.set_physics_process(String(watcher.name) in walkers)
	await _wait(0.05)


func _wish(emitters: Array) -> void:
	for emitter: String in emitters:
		_player.get_node(emitter).emit()
		await _wait(0.4)


func _wait(seconds: float) -> void:
	await get_tree().create_timer(seconds, true, true).timeout
