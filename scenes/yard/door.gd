extends AnimatableBody3D
## A sliding door. While it is shut its PingWall muffles sound, and stops sight and light.

const SLIDE := Vector3(-2.2, 0, 0)

var is_open := false

@onready var _shut_at := position


func _physics_process(delta: float) -> void:
	position = position.move_toward(_shut_at + SLIDE * float(is_open), delta * 6.0)


func _on_handle_pinged(_wish: Ping, _locality: PingLocality) -> void:
	is_open = not is_open
	StoryPing.tell("The door opens." if is_open else "The door shuts.")


func _on_doorway_body_entered(body: Node3D) -> void:
	is_open = is_open or body is Guard
