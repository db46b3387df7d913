extends Node3D
## Pans from side to side, and follows whatever it suspects. Its mind radios the guards.

@export_range(0.0, 90.0, 1.0, "radians_as_degrees") var sweep := PI / 4.0
## For one pan there and back.
@export var seconds := 12.0

var _time := 0.0

@onready var _head: Node3D = $Head
@onready var _mind: PingMind = $Mind


func _physics_process(delta: float) -> void:
	var yaw := sweep * sin(TAU * _time / seconds)
	if _mind.stage:
		var way := to_local(_mind.strongest.position)
		yaw = clampf(atan2(-way.x, -way.z), -sweep, sweep)
	else:
		_time += delta
	_head.rotation.y = move_toward(_head.rotation.y, yaw, delta)


func _on_shot(_bullet: Ping, _locality: PingLocality) -> void:
	StoryPing.tell("The security camera is shot down.", StoryPing.GOOD)
	queue_free()
