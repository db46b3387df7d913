extends Node3D
## Does all it can before the engine has started.

const BRAIN := "res://tests/web/games/brain.py"

var _has_left_the_main_thread := false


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
		count += 2
		unheard.append_array([count - 1, count])
		_emit(count - 1)
		var task := WorkerThreadPool.add_task(_emit.bind(count))
		await get_tree().process_frame
		while not WorkerThreadPool.is_task_completed(task):  # a browser's main thread mustn't wait
			await get_tree().process_frame
		WorkerThreadPool.wait_for_task_completion(task)
	print("waited: ", count > 0)
	print("on a thread of its own: ", _has_left_the_main_thread)
	return unheard


func _emit(number: int) -> void:
	_has_left_the_main_thread = _has_left_the_main_thread or not Thread.is_main_thread()
	var ping := Ping.new()
	ping.set_meta(&"number", number)
	Pings.emit_at_2d(ping, Vector2.ZERO)
