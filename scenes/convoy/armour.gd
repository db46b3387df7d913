extends PingResponder
## Consumes blasts, so that the truck above it forwards none to its passengers.

## The armour has stopped a blast.
signal held

@export var plates: Node3D
@export var badge: Badge


func _ready() -> void:
	on(BlastPing, _on_blast)


func _on_blast(_blast: BlastPing, _locality: PingLocality) -> Ping.Response:
	StoryPing.tell("The armour consumes the blast for its truck.", StoryPing.GOOD)
	badge.pop("Armour holds", StoryPing.GOOD, 3.0)
	held.emit()
	return Ping.Response.CONSUME


func _on_toggle_pinged(_ping: Ping, _locality: PingLocality) -> void:
	enabled = not enabled
	plates.visible = enabled
	StoryPing.tell("The armour is back on." if enabled else "The armour comes off.")
