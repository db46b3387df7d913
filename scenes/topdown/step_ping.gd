@tool
class_name StepPing
extends Ping
## A footstep, which walls muffle.


func _init() -> void:
	occluded = true
