extends Node
## Runs first in each physics tick, as the autoload runs last.

signal ticked(delta: float)


func _init() -> void:
	process_physics_priority = -0x7FFFFFFF


func _physics_process(delta: float) -> void:
	ticked.emit(delta)
