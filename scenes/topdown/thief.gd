extends CharacterBody2D
## Walks or runs, and leaves footsteps and a scent. He knows nothing of who may notice.

signal stepped(step: Ping)

const WALK_SPEED := 130.0
const RUN_SPEED := 240.0
const STEP_LENGTH := 48.0

var scent: PingScent

var _since_step := 0.0


func _ready() -> void:
	begin()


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
		stepped.emit(($RunStep if is_running else $WalkStep).emit())


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"use"):
		$Hand.emit()


func begin() -> void:
	_since_step = 0.0
	scent = $Scent.emit()
