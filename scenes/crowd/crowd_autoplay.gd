extends Autoplay
## Walks, shoots and waits, and reports who is awake.

const Legend := preload("legend.gd")

@export var legend: Legend

var _goes_east := true


func play() -> void:
	_report("At the start")
	var way := &"right" if _goes_east else &"left"
	_goes_east = not _goes_east
	Input.action_press(way)
	await wait(3.0)
	Input.action_release(way)
	await tap(&"fire")
	_report("After the shot")
	await wait(8.5)
	_report("Later")


func _report(moment: String) -> void:
	StoryPing.tell("%s: %s." % [moment, ", ".join(legend.tally())])
