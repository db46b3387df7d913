extends PingResponder
## Sends the guard to a dropped weapon, once.

@export var guard: Guard


func _ready() -> void:
	on(DroppedWeaponPing, _on_dropped_weapon)


func _on_dropped_weapon(ping: DroppedWeaponPing, _locality: PingLocality) -> Ping.Response:
	StoryPing.tell("%s notices the dropped gun." % guard.title, ping.color)
	guard.investigate(ping.position)
	# The ping goes on pulsing for the others, but never reaches this responder again.
	return Ping.Response.ACKNOWLEDGE
