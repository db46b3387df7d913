extends PanelContainer
## Shows the rounds that the last shot or reload reported. It has no link to any gun.


func _on_gun_pinged(ping: GunPing, _locality: PingLocality) -> void:
	%Count.text = "%d rounds" % ping.rounds if ping.rounds != 1 else "1 round"
	for bullet: Control in %Bullets.get_children():
		bullet.modulate.a = 1.0 if bullet.get_index() < ping.rounds else 0.2
