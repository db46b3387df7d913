@tool
extends Ping


func _init() -> void:
	radius = 20.0
	duration = INF
	interval = 0.1
	follows_source = true
	occluded = true
