extends Node
## Starts the heist afresh at the restart key.


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"restart"):
		var old := $Heist
		remove_child(old)
		old.queue_free()
		Pings.clear()
		add_child(load(old.scene_file_path).instantiate())
