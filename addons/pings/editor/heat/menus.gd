@tool
extends Node
## The Heat Map menu in the toolbar of the 3D view, and that in the 2D view's.

const _Constants := preload("../../protocol/constants.gd")
const _EditorEngine := preload("../editor_engine.gd")
const _HeatMap := preload("heat_map.gd")
const _Subject := preload("subject.gd")

const _TOOLBARS: Dictionary[bool, EditorPlugin.CustomControlContainer] = {
	false: EditorPlugin.CONTAINER_SPATIAL_EDITOR_MENU,
	true: EditorPlugin.CONTAINER_CANVAS_EDITOR_MENU,
}
const _CELLS_IN_METRES: Array[float] = [0.25, 0.5, 1.0, 2.0]

## By whether the view is 2D.
var buttons: Dictionary[bool, MenuButton] = {}
## Freed when it is turned off.
var shown: _HeatMap

var _plugin: EditorPlugin
var _engine := _EditorEngine.new()
var _metres := 0.5


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin


func _enter_tree() -> void:
	for is_2d in _TOOLBARS:
		var button := MenuButton.new()
		button.text = "Heat Map"
		button.tooltip_text = "Pings: where a thief is spotted, and where a noise is heard"
		button.flat = false
		button.theme_type_variation = &"FlatMenuButton"
		button.switch_on_hover = true
		var menu := button.get_popup()
		menu.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
		menu.index_pressed.connect(func(index: int) -> void: menu.get_item_metadata(index).call())
		button.about_to_popup.connect(_fill.bind(menu, is_2d))
		_plugin.add_control_to_container(_TOOLBARS[is_2d], button)
		buttons[is_2d] = button


func _exit_tree() -> void:
	for is_2d in buttons:
		_plugin.remove_control_from_container(_TOOLBARS[is_2d], buttons[is_2d])
		buttons[is_2d].queue_free()


func _fill(menu: PopupMenu, is_2d: bool) -> void:
	menu.clear()
	var chosen := shown.subject.identity() if is_instance_valid(shown) else []
	_add_choice(menu, "Off", chosen.is_empty(), _show.bind(null))
	var root := EditorInterface.get_edited_scene_root()
	if not root:
		return
	var nodes: Array[Node] = [root]
	nodes.append_array(root.find_children("*", "", true, false))
	var selected := EditorInterface.get_selection().get_selected_nodes()
	for each: _Subject in _Subject.all_of(nodes, selected, is_2d):
		_add_choice(menu, each.title(), each.identity() == chosen, _show.bind(each))
	menu.add_separator("Cells")
	for metres in _CELLS_IN_METRES:
		var size := "%d px" % _cell(metres, true) if is_2d else "%s m" % String.num(metres)
		_add_choice(menu, size.replace(".0 ", " "), metres == _metres, _resize.bind(metres))


func _add_choice(menu: PopupMenu, text: String, is_chosen: bool, choose: Callable) -> void:
	menu.add_radio_check_item(text)
	menu.set_item_checked(-1, is_chosen)
	menu.set_item_metadata(-1, choose)


func _show(subject: _Subject) -> void:
	if is_instance_valid(shown):
		shown.free()
	if subject and subject.is_there():
		shown = _HeatMap.new(_plugin, _engine, subject, _cell(_metres, subject.is_2d))
		add_child(shown)


func _resize(metres: float) -> void:
	_metres = metres
	if is_instance_valid(shown):
		_show(shown.subject)


static func _cell(metres: float, is_2d: bool) -> float:
	return metres * (_Constants.SEARCH_2D if is_2d else 1.0)
