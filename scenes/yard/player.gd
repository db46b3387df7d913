class_name Thief
extends CharacterBody3D
## Turns keys into movement and pings. It knows nothing of guns, lamps or the HUD.

@warning_ignore("unused_signal")
signal caught(by: Node)

const SNEAK_SPEED := 2.0
const WALK_SPEED := 3.4
const RUN_SPEED := 5.6
const STEP_LENGTH := 1.4
const CROUCHED := 0.6

## Less while he carries something heavy.
var top_speed := RUN_SPEED

var _since_step := 0.0

@onready var _figure: Figure = $Figure
@onready var _visible: PingVisible3D = $Figure/Visible
@onready var _wishes: Dictionary[StringName, PingEmitter3D] = {
	&"use": $WantsUse,
	&"reload": $WantsReload,
	&"fire": $WantsFire,
	&"drop": $WantsDrop,
}


func _physics_process(delta: float) -> void:
	var is_sneaking := Input.is_action_pressed(&"sneak")
	# The points by which he is seen are under the figure, so they duck with it.
	_figure.scale.y = move_toward(_figure.scale.y, CROUCHED if is_sneaking else 1.0, delta * 3.0)
	_visible.visibility = _figure.scale.y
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


func _move(speed: float, footstep: PingEmitter3D, delta: float) -> void:
	var keys := Input.get_vector(&"left", &"right", &"up", &"down")
	velocity = Vector3(keys.x, 0.0, keys.y) * minf(speed, top_speed)
	if keys:
		rotation.y = lerp_angle(rotation.y, atan2(-velocity.x, -velocity.z), delta * 14.0)
	move_and_slide()
	var real_speed := get_real_velocity().length()
	_figure.stride(real_speed, delta)
	_since_step += real_speed * delta
	if _since_step >= STEP_LENGTH:
		_since_step = 0.0
		footstep.emit()
