extends CanvasLayer
## Draws, over each actor in its viewport who is aware of something, his stage and a meter, with a
## line to the last known place.

const _Places := preload("../host/tables/places.gd")

const _FONT_SIZE := 14
const _METER := Vector2(56, 6)
const _MOST := 256
const _LOW := Color(1.0, 0.95, 0.6)
const _HIGH := Color(1.0, 0.3, 0.25)

## The entries of the minds to draw.
var minds: Array[RefCounted] = []

var _canvas := Node2D.new()


func _init() -> void:
	layer = 127
	process_mode = Node.PROCESS_MODE_ALWAYS
	_canvas.draw.connect(_draw_all)
	add_child(_canvas)


func _process(_delta: float) -> void:
	_canvas.queue_redraw()


## What is written over a mind's node.
static func caption_of(mind: Node) -> String:
	return ("%s %d%%" % [mind.stage, floori(100 * mind.awareness + 1e-6)]).strip_edges()


func _draw_all() -> void:
	var screen := get_viewport().get_visible_rect()
	var drawn := 0
	for mind in minds:
		var head: Node = mind.head() if mind.beliefs and mind.is_in_tree else null
		var at: Variant = _on_screen(_Places.position_of(head), head) if head else null
		if at != null and screen.has_point(at) and drawn < _MOST:
			_draw_mind(mind.node, head, at)
			drawn += 1


func _draw_mind(mind: Node, head: Node, at: Vector2) -> void:
	var awareness: float = mind.awareness
	var colour := _LOW.lerp(_HIGH, awareness)
	var trace: PingMindTrace = mind.strongest
	var place: Variant = _on_screen(trace.position, head) if trace else null
	if place != null:
		_canvas.draw_line(at, place, Color(colour, 0.6), 1.0, true)
		_canvas.draw_circle(place, 5.0, colour, false, 1.5, true)
	var box := Rect2(at - Vector2(_METER.x / 2, 36), _METER)
	_canvas.draw_rect(box.grow(1), Color.BLACK)
	_canvas.draw_rect(Rect2(box.position, _METER * Vector2(awareness, 1)), colour)
	var font := ThemeDB.fallback_font
	var text := caption_of(mind)
	var width := font.get_string_size(text, 0, -1, _FONT_SIZE).x
	var start := Vector2(at.x - width / 2, box.position.y - 5)
	_canvas.draw_string_outline(font, start, text, 0, -1, _FONT_SIZE, 5, Color.BLACK)
	_canvas.draw_string(font, start, text, 0, -1, _FONT_SIZE, colour)


# For a point in the world of a node. Null if it is behind the camera, or there is none.
func _on_screen(point: Vector3, node: Node) -> Variant:
	if node is CanvasItem:
		return node.get_canvas_transform() * Vector2(point.x, point.y)
	var camera := get_viewport().get_camera_3d()
	return (
		camera.unproject_position(point)
		if camera and not camera.is_position_behind(point)
		else null
	)
