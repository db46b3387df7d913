@tool
extends Node
## A still picture in the editor's 3D and 2D viewports, for as long as this is in the tree.

const _Painter := preload("../debug/painter.gd")

var _painters: Dictionary[bool, _Painter] = {}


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
	return _painters[is_2d]


func clear() -> void:
	for each: _Painter in _painters.values():
		each.clear()
