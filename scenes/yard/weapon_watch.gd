extends PingResponder
## Sends the guard to a dropped weapon that he sees, once.

@export var mind: PingMind


func _ready() -> void:
	on(DroppedWeaponPing, _on_dropped_weapon)


func _on_dropped_weapon(ping: DroppedWeaponPing, _locality: PingLocality) -> Ping.Response:
	mind.raise_awareness(ping.source, 0.6)
	# The ping goes on pulsing for the others, but never reaches this responder again.
	return Ping.Response.ACKNOWLEDGE
