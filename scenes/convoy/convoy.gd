extends Node3D
## The buttons are connected to emitters in the scene; only starting again needs code.


func restart() -> void:
	Pings.clear()
	get_tree().reload_current_scene.call_deferred()
