@tool
extends RefCounted
## Shows outlines in the 2D viewport, and lets the handles of selected nodes be dragged.

## A drag has changed a value.
signal dragged

const _Handle := preload("handle.gd")
const _Outline := preload("outline.gd")

const _GRIP := 8.0
const _UNSELECTED_ALPHA := 0.45

## The scene's nodes that have outlines.
var nodes: Array[Node] = []

var _held: _Handle
var _before: Variant


func handles(object: Object) -> bool:
	return object is Node2D and _Outline.has_outline(object)


func draw(overlay: Control) -> void:
	var selected := EditorInterface.get_selection().get_selected_nodes()
	var grip := overlay.get_theme_icon(&"EditorHandle", &"EditorIcons")
	for node: Variant in nodes:
		if not (is_instance_valid(node) and node is Node2D and node.is_visible_in_tree()):
			continue
		var outline := _Outline.new(node)
		for colour in outline.lines:
			var points := PackedVector2Array(Array(outline.lines[colour]).map(to_screen))
			var alpha := 1.0 if node in selected else _UNSELECTED_ALPHA
			overlay.draw_multiline(points, Color(colour, alpha))
		for handle in outline.handles if node in selected else []:
			overlay.draw_texture(grip, to_screen(handle.place()) - grip.get_size() / 2.0)


## Returns whether the event belonged to a drag.
func take_input(event: InputEvent) -> bool:
	var click := event as InputEventMouseButton
	if not _held:
		return click and click.pressed and click.button_index == MOUSE_BUTTON_LEFT and _grab(click)
	if event is InputEventMouseMotion:
		var point: Vector2 = _view().affine_inverse() * event.position
		_held.drag_to(Vector3(point.x, point.y, 0.0), 1.0)
	elif click or event.is_action(&"ui_cancel"):
		_held.end_drag(_before, not (click and click.button_index == MOUSE_BUTTON_LEFT))
		_held = null
	dragged.emit()
	return true


func to_screen(point: Vector3) -> Vector2:
	return _view() * Vector2(point.x, point.y)


func _grab(click: InputEventMouseButton) -> bool:
	for node in EditorInterface.get_selection().get_selected_nodes().filter(handles):
		for handle in _Outline.new(node).handles:
			if to_screen(handle.place()).distance_to(click.position) < _GRIP:
				_held = handle
				_before = handle.value()
				return true
	return false


func _view() -> Transform2D:
	return EditorInterface.get_editor_viewport_2d().global_canvas_transform
