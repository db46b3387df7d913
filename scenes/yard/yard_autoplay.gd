extends Autoplay
## Plays the yard through the same input actions as the keyboard.

const WEST := Vector3(-9, 0, 3)
const EAST := Vector3(-3, 0, 3)
const BESIDE_THE_GATE_GUARD := Vector3(7, 0, 3.4)
const MIDDLE := Vector3(1, 0, 1)
const DOORSTEP := Vector3(-6, 0, -2)
const HIDEOUT := Vector3(-6, 0, 8)

@export var player: Node3D
@export var clerk: Guard
@export var ammo_count: Label


func play() -> void:
	player.start_again()
	await _go(WEST, &"sneak")
	StoryPing.tell("Player sneaks past the store.")
	await _go(EAST, &"sneak")
	StoryPing.tell("Player walks past the store.")
	await _go(WEST)
	StoryPing.tell("Player runs past the store.")
	await _go(Vector3(-1, 0, 4.5), &"run")

	StoryPing.tell("Player sneaks up to the gate.")
	await _go(BESIDE_THE_GATE_GUARD, &"sneak")
	_read_hud()
	await tap(&"reload")
	_read_hud()

	StoryPing.tell("Player runs to the middle of the yard.")
	await _go(MIDDLE, &"run")
	await tap(&"fire")
	_read_hud()
	await tap(&"drop")
	await _go(HIDEOUT, &"sneak")
	await wait(6.0)
	for ping in Pings.get_live(DroppedWeaponPing):
		var facts := [ping.age, ping.acknowledgements.size()]
		StoryPing.tell("After %d seconds the gun still pulses, and %d guards know of it." % facts)
	await _go(MIDDLE, &"sneak")
	await tap(&"pick_up")
	StoryPing.tell("%d dropped guns are pulsing." % Pings.get_live(DroppedWeaponPing).size())
	StoryPing.tell("Player aims behind the corner of the store.")
	await _go(Vector3(0.5, 0, -0.5), &"sneak")
	await _throw()
	await _go(HIDEOUT, &"sneak")
	await _break_in()
	await _slip_away()


func _break_in() -> void:
	StoryPing.tell("Player creeps round to the store.")
	await _go(Vector3(-11, 0, 5), &"sneak")
	await _go(Vector3(-10.5, 0, 0), &"sneak")
	await _go(Vector3(-9, 0, 0.6), &"sneak")
	await _throw()
	await _go(DOORSTEP, &"sneak")
	await tap(&"door")
	StoryPing.tell("Player walks in.")
	var deadline := Pings.time + 4.0
	await _go(Vector3(-6, 0, -3.8))
	while not (clerk.is_hunting() or is_over or Pings.time > deadline):
		await wait(0.05)
	StoryPing.tell("Player runs away.")
	await _go(DOORSTEP, &"run")
	await _go(Vector3(-12, 0, 1), &"run")
	await _go(Vector3(-11, 0, 8.5), &"run")
	await _go(Vector3(-5, 0, 8.5), &"run")


func _slip_away() -> void:
	await _go(Vector3(2, 0, 8.2), &"sneak")
	await wait(4.0)
	StoryPing.tell("Player runs behind the low wall.")
	await _go(Vector3(5.5, 0, 8.2), &"run")
	await _go(Vector3(7.8, 0, 8.2), &"sneak")
	StoryPing.tell("Player runs behind the tent.")
	await _go(Vector3(10.6, 0, 8.2), &"run")
	await wait(1.0)


func _throw() -> void:
	Input.action_press(&"throw")
	await wait(1.0)
	Input.action_release(&"throw")
	await wait(1.0)


func _read_hud() -> void:
	StoryPing.tell('The HUD reads "%s".' % ammo_count.text)


## Gives up after a while, in case a guard is in the way.
func _go(goal: Vector3, gait := &"") -> void:
	if gait:
		Input.action_press(gait)
	var deadline := Pings.time + 10.0
	while player.position.distance_to(goal) > 0.2 and Pings.time < deadline and not is_over:
		_steer(player.position.direction_to(goal))
		await get_tree().physics_frame
	_steer(Vector3.ZERO)
	if gait:
		Input.action_release(gait)
	await wait(0.1)


func _steer(way: Vector3) -> void:
	var keys := way.rotated(Vector3.UP, -get_viewport().get_camera_3d().global_rotation.y)
	steer(Vector2(keys.x, keys.z))
