extends Node2D
## Draws its sentry's name and awareness, and the place that he is making for.

const FONT := preload("../../shared/bold_font.tres")
const TINTS := {&"searching": StoryPing.WARY, &"alerted": StoryPing.BAD}

@onready var _sentry: Sentry = owner


func _process(_delta: float) -> void:
	global_rotation = 0.0
	queue_redraw()


func _draw() -> void:
	var mind := _sentry.mind
	var tint: Color = TINTS.get(mind.stage, StoryPing.PLAIN)
	_write(_sentry.name, 34.0, 13, Color(tint, 0.7))
	if mind.awareness > 0.0:
		draw_arc(Vector2.ZERO, 20.0, -PI / 2, TAU * mind.awareness - PI / 2, 32, tint, 3.0, true)
	if mind.stage:
		_write("!" if mind.stage == &"alerted" else "?", -26.0, 24, tint)
	if mind.stage in TINTS:
		var goal := to_local(_sentry.goal)
		draw_dashed_line(goal.limit_length(22.0), goal, Color(tint, 0.6), 2.0, 6.0)
		draw_circle(goal, 8.0, tint, false, 2.0, true)


func _write(text: String, y: float, size: int, tint: Color) -> void:
	draw_string(FONT, Vector2(-60.0, y), text, HORIZONTAL_ALIGNMENT_CENTER, 120.0, size, tint)
