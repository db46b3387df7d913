extends Node3D
## Walks through the crowd with an observer and a camera, and shoots into the distance.

const SPEED := 9.0
const SHOT_RANGE := 60.0

@export var eye: Camera3D

@onready var _shot_type := Pings.get_python_type("res://scenes/crowd/brain.py", "CrowdShot")


func _physics_process(delta: float) -> void:
	var keys := Input.get_vector(&"left", &"right", &"up", &"down")
	if keys:
		rotation.y = lerp_angle(rotation.y, atan2(-keys.x, -keys.y), delta * 5.0)
		position += Vector3(keys.x, 0.0, keys.y) * SPEED * delta
		position = position.clamp(Vector3(-130, 0, -65), Vector3(130, 0, 65))
	eye.global_transform = global_transform.translated(Vector3.UP * 5.0)
	eye.rotate_object_local(Vector3.RIGHT, -0.3)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"fire"):
		StoryPing.tell("A shot lands %d m ahead." % SHOT_RANGE, StoryPing.BAD)
		Pings.emit_at(_shot_type.new(), to_global(Vector3.FORWARD * SHOT_RANGE), self)
