@tool
class_name DeedPing
extends Ping
## Something that a quest may be waiting for has happened.

## The name of the quest's node in the quest log.
@export var quest := &""


func _init() -> void:
	category = &"quests"
