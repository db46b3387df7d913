@tool
extends EditorPlugin

const _Gizmos := preload("gizmos/gizmos.gd")
const _Settings := preload("../protocol/settings.gd")
const _Templates := preload("setup/templates_part.gd")

const AUTOLOAD := "Pings"
const AUTOLOAD_PATH := "res://addons/pings/runtime/pings.gd"
## Scripts with [code]enter(plugin)[/code] and [code]exit(plugin)[/code].
const PARTS: Array[GDScript] = [
	preload("export/export_part.gd"),
	preload("setup/setup_part.gd"),
	_Templates,
	preload("inspector/inspector_part.gd"),
	preload("debugger/debugger_part.gd"),
]

var _parts: Array[RefCounted] = []
var _gizmos: _Gizmos


func _enter_tree() -> void:
	_Settings.declare()
	for part in PARTS:
		_parts.append(part.new())
		_parts[-1].enter(self)
	_gizmos = _Gizmos.new(self)
	add_child(_gizmos)


func _exit_tree() -> void:
	_gizmos.queue_free()
	while not _parts.is_empty():
		_parts.pop_back().exit(self)


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, AUTOLOAD_PATH)


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
	_Templates.remove_unchanged()


func _handles(object: Object) -> bool:
	return _gizmos != null and _gizmos.canvas.handles(object)


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return _gizmos.canvas.take_input(event)


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	_gizmos.canvas.draw(overlay)
