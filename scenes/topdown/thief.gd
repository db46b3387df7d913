extends CharacterBody2D
## Walks or runs, and leaves footsteps. Its Sight emitter lets it be seen.

const WALK_SPEED := 130.0
const RUN_SPEED := 260.0
const STEP_LENGTH := 60.0

var _since_step := 0.0


func _physics_process(delta: float) -> void:
	var is_running := Input.is_action_pressed(&"run")
	var keys := Input.get_vector(&"left", &"right", &"up", &"down")
	velocity = keys * (RUN_SPEED if is_running else WALK_SPEED)
	if keys:
		rotation = lerp_angle(rotation, keys.angle(), delta * 14.0)
	move_and_slide()
	_since_step += get_real_velocity().length() * delta
	if _since_step >= STEP_LENGTH:
		_since_step = 0.0
		($RunStep if is_running else $WalkStep).emit()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"fire"):
		Pings.show_overlay = not Pings.show_overlay
