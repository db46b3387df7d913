@tool
extends Ping
## A type that saves know by its path.

@export var label := ""


func _init() -> void:
	radius = 10.0
