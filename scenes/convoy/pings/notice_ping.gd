@tool
class_name NoticePing
extends Ping
## A line for the notifications panel.

@export var text := ""


func _init() -> void:
	category = &"notices"
