class_name YardDoor
extends AnimatableBody3D
## A sliding door. Its portal opens with it, so a shut door muffles what it doesn't stop.

const SLIDE := Vector3(-2.3, 0, 0)

@export var portal: PingPortal3D

var is_open := false

@onready var _shut_at := position


func _physics_process(delta: float) -> void:
	portal.openness = move_toward(portal.openness, float(is_open), delta * 2.5)
	position = _shut_at + SLIDE * portal.openness


func _on_handle_pinged(_wish: Ping, _locality: PingLocality) -> void:
	is_open = not is_open
	StoryPing.tell("The door opens." if is_open else "The door shuts.")
