extends Node3D
## What the player has come for.

signal taken

const ON_THE_BACK := Transform3D(Basis.IDENTITY, Vector3(0, 1.2, 0.55))


func _on_lid_pinged(wish: Ping, _locality: PingLocality) -> void:
	$Listener/Lid.enabled = false
	reparent(wish.source.get_node("Figure"))
	transform = ON_THE_BACK
	taken.emit()
