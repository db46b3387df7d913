extends StaticBody3D
## Goes out by hand or by a bullet. The PingLight3D under its light needs no telling.


func _on_switch_pinged(_ping: Ping, _locality: PingLocality) -> void:
	$Light.hide()
	$Lantern.material_override = $Pole.material_override
	$Listener/Switch.enabled = false
	StoryPing.tell("%s goes out." % name.capitalize(), StoryPing.GOOD)
