extends Node
## Runs the script or the scene that the first user argument names.


func _ready() -> void:
	var chosen := load(OS.get_cmdline_user_args()[0])
	add_child(chosen.instantiate() if chosen is PackedScene else chosen.new())
