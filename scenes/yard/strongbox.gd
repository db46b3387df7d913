extends Node3D
## What the player has come for.

signal taken

## Slower than a guard's chase, so that a dash to the gate is no plan.
const CARRYING_SPEED := 3.6
const ON_THE_BACK := Transform3D(Basis.IDENTITY, Vector3(0, 1.2, 0.55))


func _on_lid_pinged(wish: Ping, _locality: PingLocality) -> void:
	$Listener/Lid.enabled = false
	wish.source.top_speed = CARRYING_SPEED
	reparent(wish.source.get_node("Figure"))
	transform = ON_THE_BACK
	taken.emit()
