extends Node3D
## Drifts part of the way towards its target, so that most of the level stays in view.

@export var target: Node3D
@export_range(0.0, 1.0, 0.01) var pull := 0.3

@onready var _home := position


func _physics_process(delta: float) -> void:
	position = position.lerp(_home + target.position * pull, delta * 3.0)
