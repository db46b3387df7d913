extends Autoplay
## Plays the convoy by pressing its buttons.

@export var hud: Node


func play() -> void:
	await _press(^"%Blast")
	await _press(^"%HealthPack")
	await _press(^"%HealthPack")
	await _press(^"%Alarm")

	await _press(^"%Less")
	await _press(^"%Radio")
	_read_queues()
	await _press(^"%More")
	_read_queues()
	await wait(5.0)
	_read_queues()

	await _press(^"%Armour")
	await _press(^"%Blast")
	await _press(^"%Armour")


func _press(button: NodePath) -> void:
	hud.get_node(button).pressed.emit()
	await wait(0.5)


func _read_queues() -> void:
	var depths := [hud.get_node(^"%Quests/Depth").text, hud.get_node(^"%Notices/Depth").text]
	var shown: int = hud.get_node(^"%NoticesPanel").count
	StoryPing.tell("Quests: %s. Notices: %s, %d read." % (depths + [shown]))
