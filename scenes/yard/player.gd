extends CharacterBody3D
## Turns keys into movement and pings. It knows nothing of guns, guards or the HUD.

const SNEAK_SPEED := 1.8
const WALK_SPEED := 3.4
const RUN_SPEED := 6.0
const STEP_LENGTH := 1.4

var _since_step := 0.0

@onready var _start := position
@onready var _figure: Figure = $Figure
@onready var _wishes: Dictionary[StringName, PingEmitter3D] = {
	&"reload": $WantsReload,
	&"fire": $WantsFire,
	&"drop": $WantsDrop,
	&"pick_up": $WantsPickUp,
	&"door": $WantsDoor,
}
@onready var _sight: Ping = $Sight.emit()


func _physics_process(delta: float) -> void:
	var is_sneaking := Input.is_action_pressed(&"sneak")
	_figure.scale.y = move_toward(_figure.scale.y, 0.8 if is_sneaking else 1.0, delta * 2.0)
	_sight.radius = $Sight.ping.radius * (0.5 if is_sneaking else 1.0)
	if is_sneaking:
		_move(SNEAK_SPEED, $SneakStep, delta)
	elif Input.is_action_pressed(&"run"):
		_move(RUN_SPEED, $RunStep, delta)
	else:
		_move(WALK_SPEED, $WalkStep, delta)


func _unhandled_input(event: InputEvent) -> void:
	for action in _wishes:
		if event.is_action_pressed(action):
			_wishes[action].emit()


func start_again() -> void:
	position = _start


func _move(speed: float, footstep: PingEmitter3D, delta: float) -> void:
	var keys := Input.get_vector(&"left", &"right", &"up", &"down")
	var view_yaw := get_viewport().get_camera_3d().global_rotation.y
	velocity = Vector3(keys.x, 0.0, keys.y).rotated(Vector3.UP, view_yaw) * speed
	if keys:
		rotation.y = lerp_angle(rotation.y, atan2(-velocity.x, -velocity.z), delta * 14.0)
	move_and_slide()
	var real_speed := get_real_velocity().length()
	_figure.stride(real_speed, delta)
	_since_step += real_speed * delta
	if _since_step >= STEP_LENGTH:
		_since_step = 0.0
		footstep.emit()
