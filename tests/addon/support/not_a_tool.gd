extends Ping


func _init() -> void:
	radius = 8.0
