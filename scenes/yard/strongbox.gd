extends Node3D
## What the player has come for.


func _on_lid_pinged(_wish: Ping, _locality: PingLocality) -> void:
	StoryPing.tell("Player has the strongbox. Well done!", StoryPing.GOOD)
	queue_free()
