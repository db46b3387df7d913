@tool
extends Control
## One lane for each category, with a tick for each emit and pulse. Drag to scrub, scroll to zoom.

signal scrubbed(time: float)

const _Palette := preload("../../debug/palette.gd")
const _Filter := preload("filter.gd")

const _ZOOM := 1.25

var filter: _Filter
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
	tooltip_text = "Drag to scrub, scroll to zoom. Left and Right go from pulse to pulse."


func show_time(time: float, latest: float) -> void:
	cursor = time
	end = latest
	_left = maxf(clampf(_left, cursor - _span * 0.98, cursor - _span * 0.02), 0.0)
	custom_minimum_size.y = _lane_height * (maxi(filter.lanes.size(), 1) + 1)
	queue_redraw()


func x_of(time: float) -> float:
	return _gutter + (time - _left) / _span * (size.x - _gutter)


func _gui_input(event: InputEvent) -> void:
	var mouse := event as InputEventMouse
	var button: int = event.button_index if event is InputEventMouseButton else 0
	if button in [MOUSE_BUTTON_WHEEL_UP, MOUSE_BUTTON_WHEEL_DOWN] and event.is_pressed():
		var span := _span * (_ZOOM if button == MOUSE_BUTTON_WHEEL_DOWN else 1.0 / _ZOOM)
		span = clampf(span, 0.1, maxf(end * _ZOOM, 10.0))
		_left = cursor - (cursor - _left) * span / _span
		_span = span
		show_time(cursor, end)
	elif mouse and mouse.button_mask & MOUSE_BUTTON_MASK_LEFT:
		scrubbed.emit(clampf(_time_at(mouse.position.x), 0.0, end))
	elif event.is_action_pressed(&"ui_left", true):
		_go_to_event(filter.times.bsearch(cursor) - 1)
	elif event.is_action_pressed(&"ui_right", true):
		_go_to_event(filter.times.bsearch(cursor, false))
	else:
		return
	accept_event()


func _draw() -> void:
	var ink := get_theme_color(&"font_color", &"Label")
	draw_rect(Rect2(Vector2.ZERO, size), get_theme_color(&"dark_color_2", &"Editor"))
	var step := pow(10.0, floorf(log(_span / 2.0) / log(10.0)))
	step *= 5.0 if _span / step > 12.0 else 1.0
	for number in range(ceili(_left / step), floori((_left + _span) / step) + 1):
		var x := x_of(number * step)
		draw_line(Vector2(x, 0), Vector2(x, size.y), Color(ink, 0.12))
		_write(String.num(number * step, 2) + " s", Vector2(x + 3, 0), Color(ink, 0.6))
	var y := _lane_height
	for category in filter.lanes:
		_write(category, Vector2(4, y), ink)
		for type: String in filter.lanes[category]:
			_draw_ticks(filter.lanes[category][type], y, _Palette.of_type(type))
		y += _lane_height
	var accent := get_theme_color(&"accent_color", &"Editor")
	draw_line(Vector2(x_of(cursor), 0), Vector2(x_of(cursor), size.y), accent, 2.0)


# At most one tick for each two pixels, however many events there are.
func _draw_ticks(times: PackedFloat64Array, y: float, colour: Color) -> void:
	var points := PackedVector2Array()
	var index := times.bsearch(_left)
	while index < times.size() and times[index] <= _left + _span:
		var x := x_of(times[index])
		points.append_array([Vector2(x, y + 2), Vector2(x, y + _lane_height - 2)])
		index = maxi(times.bsearch(_time_at(x + 2)), index + 1)
	if points:
		draw_multiline(points, colour, 2.0)


func _write(text: String, at: Vector2, colour: Color) -> void:
	var font := get_theme_default_font()
	var baseline := at + Vector2(0, _lane_height * 0.8)
	draw_string(
		font, baseline, text, HORIZONTAL_ALIGNMENT_LEFT, _gutter - 8, int(11 * _scale), colour
	)


func _time_at(x: float) -> float:
	return _left + (x - _gutter) / maxf(size.x - _gutter, 1.0) * _span


func _go_to_event(index: int) -> void:
	if index >= 0 and index < filter.times.size():
		scrubbed.emit(filter.times[index])
