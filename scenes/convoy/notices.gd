extends PanelContainer
## Shows the latest notices. Its listener keeps to the "notices" category.

var count := 0


func _on_notice_pinged(notice: NoticePing, _locality: PingLocality) -> void:
	count += 1
	var oldest: Label = %Lines.get_child(0)
	oldest.text = notice.text
	oldest.self_modulate = StoryPing.GOOD if notice.priority > 0 else StoryPing.PLAIN
	oldest.move_to_front()
	if notice.priority > 0:
		StoryPing.tell(notice.text + ".", StoryPing.GOOD)
