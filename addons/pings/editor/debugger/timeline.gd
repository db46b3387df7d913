@tool
extends "time_axis.gd"
## One lane for each category, with a tick for each emit and pulse.

const _Palette := preload("../../debug/palette.gd")
const _Filter := preload("filter.gd")

var filter: _Filter


func _init() -> void:
	super()
	tooltip_text = "Drag to scrub, scroll to zoom. Left and Right go from pulse to pulse."


func show_time(time: float, latest: float) -> void:
	super(time, latest)
	custom_minimum_size.y = _lane_height * (maxi(filter.lanes.size(), 1) + 1)


func _draw_content(ink: Color) -> void:
	var y := _lane_height
	for category in filter.lanes:
		_write(category, Vector2(4, y), ink)
		for type: String in filter.lanes[category]:
			_draw_ticks(filter.lanes[category][type], y, _Palette.of_type(type))
		y += _lane_height


func _stops() -> PackedFloat64Array:
	return filter.times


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
