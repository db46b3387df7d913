@tool
extends Control
## A stretch of time with a cursor, for a subclass to draw on. Drag to scrub, scroll to zoom.

signal scrubbed(time: float)

const _ZOOM := 1.25

var cursor := 0.0
var end := 0.0

var _span := 10.0
var _left := 0.0
var _scale := EditorInterface.get_editor_scale()
var _gutter := 90.0 * _scale
var _lane_height := 16.0 * _scale


func _init() -> void:
	clip_contents = true
	focus_mode = Control.FOCUS_CLICK


func show_time(time: float, latest: float) -> void:
	cursor = time
	end = latest
	_left = maxf(clampf(_left, cursor - _span * 0.98, cursor - _span * 0.02), 0.0)
	queue_redraw()


func x_of(time: float) -> float:
	return _gutter + (time - _left) / _span * (size.x - _gutter)


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	var button: int = event.button_index if event is InputEventMouseButton else 0
	if button in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN] and event.is_pressed():
		var span := _span * (_ZOOM if button == MOUSE_BUTTON_WHEEL_DOWN else 1.0 / _ZOOM)
		span = clampf(span, 0.1, maxf(end * _ZOOM, maxf(_span, 10.0)))
		_left = cursor - (cursor - _left) * span / _span
		_span = span
		show_time(cursor, end)
	elif button == MOUSE_BUTTON_LEFT or mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		scrubbed.emit(clampf(_time_at(mouse.position.x), 0.0, end))
	elif event.is_action_pressed(&"ui_left", true):
		_go_to_stop(false)
	elif event.is_action_pressed(&"ui_right", true):
		_go_to_stop(true)
	else:
		return
	accept_event()


func _draw() -> void:
	var ink := get_theme_color(&"font_color", &"Label")
	draw_rect(Rect2(Vector2.ZERO, size), get_theme_color(&"dark_color_2", &"Editor"))
	var step := pow(10.0, floorf(log(_span / 2.0) / log(10.0)))
	while x_of(step) - x_of(0.0) < 50 * _scale and step < _span:
		step *= 5.0 if is_equal_approx(step, pow(10.0, roundf(log(step) / log(10.0)))) else 2.0
	for number in range(ceili(_left / step), floori((_left + _span) / step) + 1):
		var x := x_of(number * step)
		draw_line(Vector2(x, 0), Vector2(x, size.y), Color(ink, 0.12))
		_write(String.num(number * step, 2) + " s", Vector2(x + 3, 0), Color(ink, 0.6))
	_draw_content(ink)
	var accent := get_theme_color(&"accent_color", &"Editor")
	draw_line(Vector2(x_of(cursor), 0), Vector2(x_of(cursor), size.y), accent, 2.0)


# The first lane is the axis's own.
func _draw_content(_ink: Color) -> void:
	pass


# The times that Left and Right go to, in order.
func _stops() -> PackedFloat64Array:
	return []


func _write(text: String, at: Vector2, colour: Color) -> void:
	var font := get_theme_default_font()
	var baseline := at + Vector2(0, _lane_height * 0.8)
	draw_string(
		font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, _gutter - 8, int(11 * _scale), colour
	)


func _time_at(x: float) -> float:
	return _left + (x - _gutter) / maxf(size.x - _gutter, 1.0) * _span


func _go_to_stop(is_later: bool) -> void:
	var stops := _stops()
	var index := stops.bsearch(cursor, false) if is_later else stops.bsearch(cursor) - 1
	if index >= 0 and index < stops.size():
		scrubbed.emit(stops[index])
