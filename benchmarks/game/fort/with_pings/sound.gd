@tool
extends Ping


func _init() -> void:
	through_portals = true
