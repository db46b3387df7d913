extends PanelContainer
## Shows the latest story pings, and prints them all.

@export var max_lines := 6

@onready var _lines: VBoxContainer = %Lines


func _on_story_pinged(ping: StoryPing, _locality: PingLocality) -> void:
	print(ping.text)
	var line := Label.new()
	line.text = ping.text
	line.self_modulate = ping.color
	line.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_lines.add_child(line)
	if _lines.get_child_count() > max_lines:
		_lines.get_child(0).free()
	show()
