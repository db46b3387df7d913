extends Autoplay
## Plays the yard through the same input actions as the keyboard.

const WEST := Vector3(-9, 0, 3)
const EAST := Vector3(-3, 0, 3)
const BESIDE_THE_GATE_GUARD := Vector3(7, 0, 3.4)
const MIDDLE := Vector3(1, 0, 1)
const HIDEOUT := Vector3(-6, 0, 8)

@export var player: Node3D
@export var ammo_count: Label


func play() -> void:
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
	await _tap(&"reload")
	_read_hud()

	StoryPing.tell("Player runs to the middle of the yard.")
	await _go(MIDDLE, &"run")
	await _tap(&"fire")
	_read_hud()
	await _tap(&"drop")
	await _go(HIDEOUT, &"sneak")
	await wait(6.0)
	for ping in Pings.get_live(DroppedWeaponPing):
		var facts := [ping.age, ping.acknowledgements.size()]
		StoryPing.tell("After %d seconds the gun still pulses, and %d guards know of it." % facts)
	await _go(MIDDLE, &"sneak")
	await _tap(&"pick_up")
	StoryPing.tell("%d dropped guns are pulsing." % Pings.get_live(DroppedWeaponPing).size())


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
	Input.action_press(&"left", maxf(-keys.x, 0.0))
	Input.action_press(&"right", maxf(keys.x, 0.0))
	Input.action_press(&"up", maxf(-keys.z, 0.0))
	Input.action_press(&"down", maxf(keys.z, 0.0))


func _tap(action: StringName) -> void:
	var event := InputEventAction.new()
	event.action = action
	event.pressed = true
	get_viewport().push_input(event)
	await wait(0.3)
