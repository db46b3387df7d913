extends PanelContainer
## Ticks off quests. Its listener keeps to the "quests" category.


func _on_deed_pinged(deed: DeedPing, _locality: PingLocality) -> void:
	var quest: CheckBox = %QuestList.get_node(NodePath(deed.quest))
	if quest.button_pressed:
		return
	quest.button_pressed = true
	var notice := NoticePing.new()
	notice.text = "Quest done: %s" % quest.text
	# Ahead of any radio reports that wait in the same queue.
	notice.priority = 1
	$Announcer.dispatch(notice)
