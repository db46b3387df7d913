@tool
extends Node
## A still picture in the editor's 3D and 2D viewports, for as long as this is in the tree.

const _Painter := preload("../debug/painter.gd")

# What the editor has along the edges of its viewports, before its scale.
const _RULERS := 18.0
const _VIEW_MENU := Vector2(190, 60)
const _COMPASS := Vector2(110, 110)

var _painters: Dictionary[bool, _Painter] = {}
# What each one's labels were last drawn for.
var _views: Dictionary[bool, Array] = {}


# Labels are drawn only when the view changes, or the editor would never come to rest.
func _process(_delta: float) -> void:
	for is_2d in _painters:
		var board := _painters[is_2d].board
		var viewport: SubViewport = _painters[is_2d].get_viewport()
		var frame: Control = viewport.get_parent()
		if not (board and frame.is_visible_in_tree()):
			continue
		var pointer := frame.get_local_mouse_position()
		pointer = pointer if board.screen.has_point(pointer) else Vector2.INF
		if pointer != board.pointer:
			board.pointer = pointer
			if board.tip_at(pointer) != board.tip:
				board.redraw()
		var view := [viewport.size, viewport.global_canvas_transform]
		if not is_2d:
			var camera := viewport.get_camera_3d()
			view += [camera.global_transform, camera.get_camera_projection()]
		if view != _views.get(is_2d, []):
			_views[is_2d] = view
			_fit(is_2d)
			board.redraw()


func _exit_tree() -> void:
	for each: Variant in _painters.values():
		if is_instance_valid(each):
			each.queue_free()
	_painters.clear()


func painter(is_2d: bool) -> _Painter:
	if not _painters.has(is_2d):
		var viewport := EditorInterface.get_editor_viewport_3d()
		viewport = EditorInterface.get_editor_viewport_2d() if is_2d else viewport
		_painters[is_2d] = _Painter.new(is_2d)
		viewport.add_child(_painters[is_2d], false, Node.INTERNAL_MODE_BACK)
		_fit(is_2d)
	return _painters[is_2d]


func clear() -> void:
	for each: _Painter in _painters.values():
		each.clear()


func _fit(is_2d: bool) -> void:
	var board := _painters[is_2d].board
	var size: Vector2 = _painters[is_2d].get_viewport().size
	board.scale = EditorInterface.get_editor_scale()
	var rulers := Vector2.ONE * _RULERS * board.scale * int(is_2d)
	board.screen = Rect2(rulers, (size - rulers).max(Vector2.ZERO))
	board.furniture = [Rect2(Vector2.ZERO, _VIEW_MENU * board.scale)]
	if not is_2d:
		var compass := _COMPASS * board.scale
		board.furniture.append(Rect2(Vector2(size.x - compass.x, 0), compass))
