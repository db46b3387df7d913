extends PingListener3D
## Rocks in a blast. Its PingForwarder passes the blast on to whoever is aboard.


func _on_blast_pinged(_blast: BlastPing, locality: PingLocality) -> void:
	var facts := [name.capitalize(), locality.attenuation * 100]
	StoryPing.tell("The blast reaches the %s at %d%%." % facts, StoryPing.WARY)
	var tween := create_tween().set_trans(Tween.TRANS_ELASTIC).set_ease(Tween.EASE_OUT)
	tween.tween_property(self, ^"rotation:x", 0.0, 1.2).from(-0.3 * locality.attenuation)
