extends Node2D
## The rules: reach the goal, and begin again on getting there or being caught.

@onready var _thief: Node2D = %Thief


func _ready() -> void:
	for sentry in get_tree().get_nodes_in_group(&"sentries"):
		sentry.caught_thief.connect(_end.bind("%s catches the thief." % sentry.name, StoryPing.BAD))
	if Pings.is_starting:  # On the web, the sentries would walk their rounds deaf and blind.
		get_tree().paused = true
		await Pings.started
		get_tree().paused = false


func _physics_process(_delta: float) -> void:
	if _thief.global_position.distance_to($Goal.global_position) < 20.0:
		_end("The thief gets away.", StoryPing.GOOD)


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed(&"fire"):
		Pings.show_overlay = not Pings.show_overlay
	elif event.is_action_pressed(&"restart"):
		_end("The thief begins again.", StoryPing.PLAIN)


func _end(words: String, tint: Color) -> void:
	Pings.clear()  # His trail, and any shout that is on its way.
	StoryPing.tell(words, tint)
	_thief.global_position = $Start.global_position
	propagate_call(&"begin")
	$Hud/Banner.flash(words, tint)
