extends Node3D
## Does all it can before the engine has started.

const BRAIN := "res://tests/web/games/brain.py"


func _ready() -> void:
	print("starting: ", Pings.is_starting)
	var ears := PingListener3D.new()
	add_child(ears)
	ears.on(Ping, func(_ping, locality): print("Heard at ", locality.attenuation))
	ears.on(Ping, func(_ping, _locality): print("threaded"), {threaded = true})
	ears.on(Ping, func(_ping, _locality): print("after it"))
	var brain := PingPythonComponent.new()
	brain.file = BRAIN
	brain.signalled.connect(func(what, arguments): print(what, " ", arguments))
	ears.add_child(brain)
	var noise := Ping.new()
	noise.radius = 8.0
	Pings.emit_at(noise, Vector3(4, 0, 0))
	var counted := await _count_while_it_starts()
	print("started: ", Pings.transport)
	for _tick in 60:
		await get_tree().physics_frame
	print("lost: ", counted)
	var save: Variant = JSON.parse_string(JSON.stringify(Pings.save_state()))
	print("loaded: ", Pings.load_state(save))
	print("The end.")


# Returns the numbers of the pings that have yet to be heard, in another world than the rest.
func _count_while_it_starts() -> Array:
	var ears := PingListener2D.new()
	add_child(ears)
	var unheard := []
	ears.on(Ping, func(ping, _locality): unheard.erase(ping.get_meta(&"number", -1)))
	var count := 0
	while Pings.is_starting:
		count += 1
		var ping := Ping.new()
		ping.set_meta(&"number", count)
		unheard.append(count)
		Pings.emit_at_2d(ping, Vector2.ZERO)
		await get_tree().process_frame
	print("waited: ", count > 0)
	return unheard
