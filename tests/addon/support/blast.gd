@tool
extends Ping


func _init() -> void:
	radius = 5.0
