extends CanvasLayer
## Draws, by each actor in its viewport who is aware of something, his stage and a meter, with a
## line to the last known place.

const _Board := preload("labels/board.gd")
const _Caption := preload("labels/caption.gd")
const _Places := preload("../host/tables/places.gd")

const _MOST_LINES := 256
const _LOW := Color(1.0, 0.95, 0.6)
const _HIGH := Color(1.0, 0.3, 0.25)

## The entries of the minds to draw.
var minds: Array[RefCounted] = []

var _canvas := Node2D.new()
var _board: _Board


func _init() -> void:
	layer = 127
	process_mode = Node.PROCESS_MODE_ALWAYS
	_canvas.draw.connect(_draw_lines)
	add_child(_canvas)


func _enter_tree() -> void:
	_board = _Board.of(get_viewport())
	_board.join(_most_aware_first, true)


func _exit_tree() -> void:
	_board.leave(_most_aware_first)
	_board = null


func _process(_delta: float) -> void:
	_canvas.queue_redraw()
	_board.redraw()


## What is written beside a mind's node.
static func caption_of(mind: Node) -> String:
	return ("%s %d%%" % [mind.stage, floori(100 * mind.awareness + 1e-6)]).strip_edges()


func _draw_lines() -> void:
	for each: Array in _in_view().slice(0, _MOST_LINES):
		var trace: PingMindTrace = each[0].strongest
		var place: Variant = _on_screen(trace.position, each[1]) if trace else null
		if place != null:
			var colour := _LOW.lerp(_HIGH, each[0].awareness)
			_canvas.draw_line(each[2], place, Color(colour, 0.6), 1.0, true)
			_canvas.draw_circle(place, 5.0, colour, false, 1.5, true)


# By tenths, or two who are nearly as aware would keep swapping places.
func _most_aware_first() -> Array:
	var tenths: Dictionary[int, Array] = {}
	for each in _in_view():
		var awareness: float = each[0].awareness
		var caption := _Caption.new(caption_of(each[0]), _LOW.lerp(_HIGH, awareness))
		caption.meter = awareness
		caption.point = each[2]
		tenths.get_or_add(floori(10 * awareness), []).append(caption)
	var captions := []
	for tenth in range(10, -1, -1):
		captions.append_array(tenths.get(tenth, []))
	return captions


# Each has a mind's node, its head, and where on the screen that is.
func _in_view() -> Array[Array]:
	var screen := get_viewport().get_visible_rect()
	var found: Array[Array] = []
	for mind in minds:
		var head: Node = mind.head() if mind.beliefs and mind.is_in_tree else null
		var at: Variant = _on_screen(_Places.position_of(head), head) if head else null
		if at != null and screen.has_point(at):
			found.append([mind.node, head, at])
	return found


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
