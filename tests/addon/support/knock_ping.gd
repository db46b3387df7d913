@tool
class_name KnockPing
extends Ping

@export var times := 1
@export var names: Array[String] = []
@export var towards := Vector3.ZERO


func _init() -> void:
	radius = 6.0
