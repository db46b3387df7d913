extends Autoplay
## Plays the yard twice, by the same actions as the keyboard: carelessly, and then with care.

var _player: Thief
var _first_tick := 0


func play() -> void:
	await _begin("A careless run.")
	await _blunder()
	await _begin("A sneaky run.")
	await _sneak()


func _blunder() -> void:
	await tap(&"reload")
	await _go([Vector2(7.4, 8.2), Vector2(7.4, 7.4)])
	await _throw()
	await _go([Vector2(4, 7.5)], &"sneak")
	await _wait_until(18.0)
	await tap(&"fire")
	await tap(&"drop")
	await _go([Vector2(0, 7.8), Vector2(-2.6, 4.6), Vector2(-4, 1.5)], &"run")
	await _wait_until(24.5)


## The patrols keep time, so the moments to move are the same in every run.
func _sneak() -> void:
	await _wait_until(3.3)
	await _go([Vector2(2, 7.4), Vector2(-0.4, 8)], &"sneak")
	await tap(&"use")
	await _go(
		[Vector2(-4.6, 7.2), Vector2(-8, 5.4), Vector2(-12.2, 5), Vector2(-13.2, 0.4)], &"sneak"
	)
	await _wait_until(20.8)
	await _go([Vector2(-11.5, -2), Vector2(-6, -1.9)], &"sneak")
	await tap(&"use")
	await _go([Vector2(-6, -3.8), Vector2(-8, -4.4), Vector2(-8.6, -6), Vector2(-10, -7)], &"sneak")
	await tap(&"use")
	await _go([Vector2(-10.9, -6.8)], &"sneak")
	await tap(&"use")
	await _go([Vector2(-8.4, -6.2), Vector2(-6.5, -8.2), Vector2(-1.2, -7.8)], &"sneak")
	await _go([Vector2(-0.8, -9)], &"sneak")
	await _wait_until(43.7)
	await _go(
		[Vector2(3.6, -8.8), Vector2(4.4, -7.8), Vector2(6.2, -7.8), Vector2(9.2, -8.9)], &"sneak"
	)
	await _wait_until(50.5)
	await _go([Vector2(12.4, -8.1), Vector2(14.2, -6.5)], &"sneak")
	await wait(1.5)


func _begin(title: String) -> void:
	Input.action_release(&"sneak")
	Input.action_release(&"run")
	_first_tick = Engine.get_physics_frames()
	await tap(&"restart")
	_player = $"../Heist/Player"
	StoryPing.tell(title)


func _wait_until(seconds: float) -> void:
	var ticks := Engine.get_physics_frames() - _first_tick
	await wait(seconds - float(ticks) / Engine.physics_ticks_per_second)


func _throw() -> void:
	Input.action_press(&"throw")
	await wait(0.7)
	Input.action_release(&"throw")


## The gait stays held afterwards. It gives up on a place that it can't reach.
func _go(places: Array[Vector2], gait := &"") -> void:
	Input.action_release(&"sneak")
	Input.action_release(&"run")
	if gait:
		Input.action_press(gait)
	for place in places:
		for tick in 10 * Engine.physics_ticks_per_second:
			var way := place - Vector2(_player.position.x, _player.position.z)
			if way.length() < 0.1 or is_over or not _player.can_process():
				break
			steer(way.normalized())
			await get_tree().physics_frame
	steer(Vector2.ZERO)
