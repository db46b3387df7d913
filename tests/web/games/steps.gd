extends Node2D
## Prints when the engine started, and what a step costs with the making of its pings.

const STEPS := 20
const ROUNDS := 15
const SPACING := 5.0

var _deliveries := 0


func _ready() -> void:
	var began := Time.get_ticks_msec()
	Pings.auto_step = false
	if Pings.is_starting:
		await Pings.started
	print("Python took %d ms to start" % (Time.get_ticks_msec() - began))
	for size: int in [100, 1000]:
		await _measure(size, size / 10)
	print("The end.")
	get_tree().quit()


func _measure(listeners: int, pings: int) -> void:
	var dice := RandomNumberGenerator.new()
	dice.seed = 1
	var side := sqrt(listeners) * SPACING
	var place := func() -> Vector2: return Vector2(dice.randf(), dice.randf()) * side
	for _each in listeners:
		var ears := PingListener2D.new()
		ears.radius = 1.0
		ears.position = place.call()
		add_child(ears)
		ears.on(Ping, _count)
	_deliveries = 0
	var times := []
	for _round in ROUNDS:
		await get_tree().process_frame
		var began := Time.get_ticks_usec()
		for _step in STEPS:
			for _ping in pings:
				var ping := Ping.new()
				ping.radius = 8.0
				Pings.emit_at_2d(ping, place.call())
			Pings.step(1.0 / 60.0)
		times.append((Time.get_ticks_usec() - began) / 1000.0 / STEPS)
	times.sort()
	print("%d x %d: %d deliveries, %.2f ms" % [listeners, pings, _deliveries, times[ROUNDS / 2]])
	for ears in get_children():
		ears.free()


func _count(_ping: Ping, _locality: PingLocality) -> void:
	_deliveries += 1
