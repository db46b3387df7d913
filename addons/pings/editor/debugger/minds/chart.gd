@tool
extends "../time_axis.gd"
## Each trace's awareness over time, across the mind's stages, above a lane for each thing that
## raised it.

const _Palette := preload("../../../debug/palette.gd")
const _Samples := preload("samples.gd")

# Of the height. Causes that get no lane of their own share the last.
const _LANES_SHARE := 0.4
const _LEAST_RISE := 1e-9

var samples := _Samples.new()
## Where each begins, by name, the lowest first.
var stages := {}


func _init() -> void:
	super()
	_span = 30.0
	tooltip_text = "Drag to scrub, scroll to zoom. Left and Right go from stage to stage."


static func colour_of(trace: Dictionary) -> Color:
	return Color.from_hsv(fposmod(0.12 + 0.382 * trace.id, 1.0), 0.6, 1.0)


func _draw_content(ink: Color) -> void:
	var seen := _in_view()
	var rises := _rises_among(seen)
	var lane := 0.75 * _lane_height
	var lanes := mini(rises.size(), maxi(floori(_LANES_SHARE * size.y / lane), 1))
	var height := size.y - lane * lanes - 1.75 * _lane_height
	var plot := Rect2(_gutter, 1.5 * _lane_height, size.x - _gutter, maxf(height, 1.0))
	_draw_stages(plot, ink)
	_draw_curves(plot, seen)
	var causes := rises.keys()
	causes.sort()
	for index in causes.size():
		var y := size.y - lane * (lanes - 1 - mini(index, lanes - 1)) - _lane_height
		var colour := _Palette.of_type(causes[index])
		if index < lanes - 1 or causes.size() == lanes:
			_write(causes[index], Vector2(4, y), colour)
		elif index == lanes:
			_write("Others", Vector2(4, y), ink)
		for x: float in rises[causes[index]]:
			draw_line(
				Vector2(x, y + _lane_height - lane), Vector2(x, y + _lane_height - 2), colour, 2.0
			)


func _stops() -> PackedFloat64Array:
	var stops := PackedFloat64Array()
	var stage := ""
	for sample in samples.all:
		if _Samples.stage_of(sample) != stage and sample.time <= end:
			stage = _Samples.stage_of(sample)
			stops.append(sample.time)
	return stops


# At most about one for each two pixels, and one beyond each edge.
func _in_view() -> Array[Dictionary]:
	var seen: Array[Dictionary] = []
	var index := maxi(samples.index_at(_left), 0)
	while index < samples.all.size() and not (seen and seen[-1].time > _left + _span):
		seen.append(samples.all[index])
		index = maxi(samples.index_at(_time_at(x_of(seen[-1].time) + 2)), index + 1)
	return seen


# By cause: at which x it has added to a trace.
func _rises_among(seen: Array[Dictionary]) -> Dictionary[String, Array]:
	var rises: Dictionary[String, Array] = {}
	var before: Dictionary[int, Dictionary] = {}
	for sample in seen:
		for trace: Dictionary in sample.traces:
			var earlier: Dictionary = before.get(trace.id, {})
			before[trace.id] = trace.raised_by
			for cause: String in trace.raised_by if sample != seen[0] else {}:
				var has_risen: bool = trace.raised_by[cause] > earlier.get(cause, 0.0) + _LEAST_RISE
				if has_risen and sample.time >= _left:
					rises.get_or_add(cause, []).append(x_of(sample.time))
	return rises


func _draw_stages(plot: Rect2, ink: Color) -> void:
	draw_line(Vector2(plot.position.x, plot.end.y), plot.end, Color(ink, 0.4))
	var names := stages.keys()
	names.reverse()
	var top := 0.0
	for stage: String in names:
		var y: float = plot.end.y - plot.size.y * stages[stage]
		draw_dashed_line(Vector2(plot.position.x, y), Vector2(size.x, y), Color(ink, 0.3), -1, 4)
		top = maxf(top, y - _lane_height / 2)
		if top + _lane_height / 2 < plot.end.y:
			_write(stage, Vector2(4, top), ink)
		top += 0.75 * _lane_height


func _draw_curves(plot: Rect2, seen: Array[Dictionary]) -> void:
	var curves: Dictionary[int, PackedVector2Array] = {}
	var colours: Dictionary[int, Color] = {}
	for index in seen.size():
		var x := maxf(x_of(seen[index].time), plot.position.x)
		var until := x_of(minf(seen[index + 1].time, end) if index + 1 < seen.size() else end)
		for trace: Dictionary in seen[index].traces:
			if not curves.has(trace.id):
				curves[trace.id] = PackedVector2Array([Vector2(x, plot.end.y)] if index else [])
				colours[trace.id] = colour_of(trace)
			var y: float = plot.end.y - plot.size.y * trace.awareness
			curves[trace.id].append_array([Vector2(x, y), Vector2(maxf(until, x), y)])
	for id in curves:
		draw_polyline(curves[id], colours[id], 2.0 * _scale)
