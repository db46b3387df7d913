extends Label
## Says how a round ended, and fades.

var _seconds_left := 0.0


func _process(delta: float) -> void:
	_seconds_left -= delta
	modulate.a = clampf(_seconds_left * 2.0, 0.0, 1.0)


func flash(words: String, tint: Color) -> void:
	text = words
	add_theme_color_override(&"font_color", tint)
	_seconds_left = 1.8
