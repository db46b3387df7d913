@tool
class_name SightPing
extends Ping
## Its source can be seen from as far away as its radius, unless a wall is in the way.


func _init() -> void:
	category = &"sight"
	duration = INF
	interval = 0.2
	follows_source = true
	occluded = true
