@tool
extends RefCounted
## Draws all of one viewport's labels together, so that none covers another.
##
## One that finds no room keeps its dot, and is counted in a corner. The board is no node, since it
## must last as long as any of the nodes that share it, and no longer.

const _Board := preload("board.gd")
const _Caption := preload("caption.gd")
const _Layout := preload("layout.gd")

const _LAYER := 128
const _FONT_SIZE := 14
const _WIDEST := 440.0
const _PADDING := Vector2(4, 0)
const _METER := Vector2(56, 5)
const _DOT := 2.5
const _POINTED_WITHIN := 8.0
const _MOST_POINTED := 5
const _PLATE := Color(0, 0, 0, 0.65)
const _NOTE := "No room for %d more"

# By the viewport's instance id.
static var _boards: Dictionary[int, WeakRef] = {}

## The editor sets these four. In pixels.
var screen: Rect2
var furniture: Array[Rect2] = []
var scale := 1.0
var pointer := _Caption.NOWHERE

## As of the last drawing: those that are on the screen, with room or not.
var captions := []
var note := ""
var tip := ""

var _viewport_id: int
var _sources: Array[Callable] = []
var _all := []
var _is_due := false
var _canvas := RenderingServer.canvas_create()
var _item := RenderingServer.canvas_item_create()
var _font := ThemeDB.fallback_font
var _oversampling := 1.0


func _init(viewport: Viewport) -> void:
	_viewport_id = viewport.get_instance_id()
	RenderingServer.viewport_attach_canvas(viewport.get_viewport_rid(), _canvas)
	RenderingServer.viewport_set_canvas_stacking(viewport.get_viewport_rid(), _canvas, _LAYER, 0)
	RenderingServer.canvas_item_set_parent(_item, _canvas)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		_boards.erase(_viewport_id)
		RenderingServer.free_rid(_item)
		RenderingServer.free_rid(_canvas)


static func of(viewport: Viewport) -> _Board:
	var id := viewport.get_instance_id()
	var board: _Board = _boards[id].get_ref() if _boards.has(id) else _Board.new(viewport)
	_boards[id] = weakref(board)
	return board


## [param source] gives captions with their points, those that matter most first.
func join(source: Callable, goes_first := false) -> void:
	_sources.insert(0 if goes_first else _sources.size(), source)
	redraw()


func leave(source: Callable) -> void:
	_sources.erase(source)
	redraw()


## At the end of the frame, when the camera has moved.
func redraw() -> void:
	if not _is_due:
		_is_due = true
		_draw.call_deferred()


## Returns what pointing there would show.
func tip_at(point: Vector2) -> String:
	for caption: _Caption in captions if point != _Caption.NOWHERE else []:
		if caption.box.has_point(point) and caption.count == 1:
			return caption.detail
		if caption.box.has_point(point):
			point = caption.point
			break
	var lines := PackedStringArray()
	for caption: _Caption in _all:
		if caption.point.distance_to(point) <= _POINTED_WITHIN * scale:
			lines.append(caption.detail if caption.detail else caption.text)
	if lines.size() > _MOST_POINTED:
		var rest := "And %d more." % (lines.size() - _MOST_POINTED)
		lines = lines.slice(0, _MOST_POINTED) + PackedStringArray([rest])
	return "\n".join(lines)


func _draw() -> void:
	_is_due = false
	RenderingServer.canvas_item_clear(_item)
	var viewport := instance_from_id(_viewport_id) as Viewport
	if not (viewport and viewport.is_inside_tree()):
		return
	if Engine.is_editor_hint():  # The 2D editor zooms every canvas.
		var undone := viewport.global_canvas_transform.affine_inverse()
		RenderingServer.canvas_item_set_transform(_item, undone)
	else:
		screen = viewport.get_visible_rect()
		_oversampling = viewport.get_oversampling()
	var corner := _corner_for(_NOTE % 99999)
	_all = []
	for source in _sources:
		_all.append_array(source.call().filter(_is_on_screen))
	var taken: Array[Rect2] = [corner]
	captions = _Layout.new(screen, furniture + taken, scale).arrange(_all, _size_of)
	captions.map(_draw_dot)
	var left_out := 0
	for caption: _Caption in captions:
		if caption.box.has_area():
			_draw_caption(caption)
		elif caption.text:
			left_out += caption.count
	note = _NOTE % left_out if left_out else ""
	if note:
		_write(note, _corner_for(note), Color.WHITE, _PLATE)
	tip = tip_at(pointer)
	if tip:
		var size := _measure(tip)
		var at := (pointer + Vector2(12, 18) * scale).min(screen.end - size).max(screen.position)
		RenderingServer.canvas_item_add_rect(_item, Rect2(at, size).grow(1), Color.GRAY)
		_write(tip, Rect2(at, size), Color.WHITE, Color(0.05, 0.05, 0.08))


func _is_on_screen(caption: _Caption) -> bool:
	return caption.point == _Caption.NOWHERE or screen.has_point(caption.point)


func _draw_dot(caption: _Caption) -> void:
	if caption.point == _Caption.NOWHERE:
		return
	var dot := Rect2(caption.point, Vector2.ZERO).grow(_DOT * scale)
	RenderingServer.canvas_item_add_rect(_item, dot.grow(1), Color.BLACK)
	RenderingServer.canvas_item_add_rect(_item, dot, caption.colour)
	if caption.box.has_area():
		var end := caption.point.clamp(caption.box.position, caption.box.end)
		RenderingServer.canvas_item_add_line(_item, caption.point, end, caption.colour, 1.0, true)


func _draw_caption(caption: _Caption) -> void:
	_write(caption.words(), caption.box, caption.colour.lightened(0.3), _PLATE)
	if caption.meter >= 0.0:
		var bar := caption.box.grow_side(SIDE_TOP, _METER.y * scale - caption.box.size.y)
		bar.size.x *= caption.meter
		RenderingServer.canvas_item_add_rect(_item, bar, caption.colour)


func _write(text: String, box: Rect2, colour: Color, plate: Color) -> void:
	RenderingServer.canvas_item_add_rect(_item, box, plate)
	var start := box.position + _PADDING * scale + Vector2(0, _font.get_ascent(_font_size()))
	_font.draw_multiline_string(
		_item,
		start.round(),
		text,
		HORIZONTAL_ALIGNMENT_LEFT,
		_widest(),
		_font_size(),
		-1,
		colour,
		TextServer.BREAK_MANDATORY | TextServer.BREAK_WORD_BOUND,
		TextServer.JUSTIFICATION_NONE,
		TextServer.DIRECTION_AUTO,
		TextServer.ORIENTATION_HORIZONTAL,
		_oversampling
	)


func _size_of(caption: _Caption) -> Vector2:
	var size := _measure(caption.words())
	if caption.meter < 0.0:
		return size
	return Vector2(maxf(size.x, _METER.x * scale), size.y + _METER.y * scale)


func _measure(text: String) -> Vector2:
	var left := HORIZONTAL_ALIGNMENT_LEFT
	var size := _font.get_multiline_string_size(text, left, _widest(), _font_size())
	return size + 2 * _PADDING * scale


func _corner_for(text: String) -> Rect2:
	var size := _measure(text)
	return Rect2(Vector2(screen.position.x, screen.end.y - size.y), size)


func _widest() -> float:
	return minf(_WIDEST * scale, screen.size.x - 2 * _PADDING.x * scale)


func _font_size() -> int:
	return roundi(_FONT_SIZE * scale)
