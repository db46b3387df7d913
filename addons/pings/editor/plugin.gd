@tool
extends EditorPlugin

const _Debugger := preload("debugger/debugger_plugin.gd")
const _Export := preload("export/export_plugin.gd")
const _Gizmos := preload("gizmos/gizmos.gd")
const _HeatMenus := preload("heat/menus.gd")
const _Inspector := preload("inspector/inspector_plugin.gd")
const _LayerNames := preload("inspector/layer_names.gd")
const _LevelDialog := preload("levels/export_dialog.gd")
const _MindChecks := preload("inspector/mind_checks.gd")
const _Settings := preload("../protocol/settings.gd")
const _Setup := preload("setup/setup.gd")
const _Templates := preload("setup/templates.gd")

const AUTOLOAD := "Pings"
const AUTOLOAD_PATH := "res://addons/pings/runtime/pings.gd"

var _export := _Export.new()
var _setup := _Setup.new()
var _mind_checks := _MindChecks.new()
var _debugger := _Debugger.new()
var _gizmos := _Gizmos.new(self)
var _heat_menus := _HeatMenus.new(self)
var _inspector := _Inspector.new(_gizmos.preview)
var _layer_names := _LayerNames.new()


func _enter_tree() -> void:
	_Settings.declare()
	add_export_plugin(_export)
	add_child(_setup)
	add_tool_menu_item(_Setup.MENU_ITEM, _setup.open)
	add_tool_menu_item(_LevelDialog.MENU_ITEM, _LevelDialog.open)
	_Templates.install()
	add_inspector_plugin(_inspector)
	add_inspector_plugin(_layer_names)
	add_child(_mind_checks)
	_debugger.enter(self)
	add_child(_gizmos)
	add_child(_heat_menus)


func _exit_tree() -> void:
	_debugger.exit(self)
	remove_inspector_plugin(_inspector)
	remove_inspector_plugin(_layer_names)
	remove_tool_menu_item(_Setup.MENU_ITEM)
	remove_tool_menu_item(_LevelDialog.MENU_ITEM)
	remove_export_plugin(_export)


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, AUTOLOAD_PATH)


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
	_Templates.remove_unchanged()


func _get_window_layout(layout: ConfigFile) -> void:
	layout.set_value("pings", "has_tab", true)


# Godot puts last a dock that the layout doesn't know. One that it does is where the user left it.
func _set_window_layout(layout: ConfigFile) -> void:
	if not layout.get_value("pings", "has_tab", false):
		_debugger.place_dock()


func _handles(object: Object) -> bool:
	return _gizmos.canvas.handles(object)


func _forward_canvas_gui_input(event: InputEvent) -> bool:
	return _gizmos.canvas.take_input(event)


func _forward_canvas_force_draw_over_viewport(overlay: Control) -> void:
	_gizmos.canvas.draw(overlay)
