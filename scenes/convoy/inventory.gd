extends PingListener3D
## Loses a flask to each blast that its owner forwards.


func _on_blast_pinged(_blast: BlastPing, locality: PingLocality) -> void:
	if $Flasks.get_child_count() == 0:
		return
	$Flasks.get_child(-1).free()
	$Shards.restart()
	StoryPing.tell("A flask breaks in the %s's inventory." % locality.forwarded_by.name)
