@tool
extends EditorDebuggerPlugin
## Gives the bottom panel a Pings tab, with a page for each debugger session, and the Debug menu a
## switch for the overlay. The debugger's own tabs don't fit a window of ordinary width.

const _Link := preload("../../debug/debugger_link.gd")
const _Tab := preload("tab.gd")

const MENU_ITEM := "Visible Pings"
# Far above the editor's own ids.
const _MENU_ID := 0x71965
const _AFTER_THE_DEBUGGER := 2

var _tabs: Dictionary[int, _Tab] = {}
var _dock: EditorDock
var _pages: TabContainer
var _menu: PopupMenu
var _folder := _Tab.runs_folder()


func enter(plugin: EditorPlugin) -> void:
	_delete_old_runs()
	_add_dock(plugin)
	plugin.add_debugger_plugin(self)
	_listen(_recall("listens"))
	_menu = _find_debug_menu()
	if _menu:
		_menu.add_check_item(MENU_ITEM, _MENU_ID)
		_menu.id_pressed.connect(_on_menu_pressed)
		_show_overlay(_recall("overlay"))


func exit(plugin: EditorPlugin) -> void:
	if is_instance_valid(_menu):
		_menu.id_pressed.disconnect(_on_menu_pressed)
		_menu.remove_item(_menu.get_item_index(_MENU_ID))
	for tab: _Tab in _tabs.values():
		tab.tell_game("listen", [""])
	plugin.remove_debugger_plugin(self)
	plugin.remove_dock(_dock)
	_dock.queue_free()
	OS.unset_environment(_Link.FOLDER_VARIABLE)
	OS.unset_environment(_Link.OVERLAY_VARIABLE)
	_delete_old_runs()


## As the last tab it would be the first to be hidden.
func place_dock() -> void:
	var panel := _dock.get_parent()
	if panel is TabContainer:
		panel.move_child(_dock, mini(_AFTER_THE_DEBUGGER, _dock.get_index(false)))


func _has_capture(capture: String) -> bool:
	return capture == _Link.CAPTURE


func _capture(message: String, data: Array, session_id: int) -> bool:
	match message.get_slice(":", 1):
		"news":
			var tab := _tabs[session_id]
			tab.take_news(data[0], data[1], data[3])
			tab.tell_game("taken", [data[2], tab.minds.question()])
		"explanation":
			_tabs[session_id].take_explanation(data[0], data[1])
		_:
			return false
	return true


func _setup_session(session_id: int) -> void:
	var tab := _Tab.new(get_session(session_id))
	_tabs[session_id] = tab
	tab.bar.listen.button_pressed = _recall("listens")
	tab.bar.listen.toggled.connect(_listen)
	tab.visibility_changed.connect(_on_tab_shown.bind(tab))
	tab.name = "Session %d" % (session_id + 1)
	_pages.add_child(tab)
	_pages.tabs_visible = _tabs.size() > 1


func _add_dock(plugin: EditorPlugin) -> void:
	_pages = TabContainer.new()
	_pages.add_theme_stylebox_override(&"panel", StyleBoxEmpty.new())
	_dock = EditorDock.new()
	_dock.title = "Pings"
	_dock.icon_name = &"AudioListener3D"
	_dock.default_slot = EditorDock.DOCK_SLOT_BOTTOM
	_dock.available_layouts = EditorDock.DOCK_LAYOUT_HORIZONTAL | EditorDock.DOCK_LAYOUT_FLOATING
	_dock.add_child(_pages)
	plugin.add_dock(_dock)
	place_dock()


# Until the user has chosen, looking at the tab is the choice.
func _on_tab_shown(tab: _Tab) -> void:
	if tab.is_visible_in_tree() and not _recall("has_chosen"):
		_listen(true)


func _listen(listens: bool) -> void:
	_remember("listens", listens)
	if listens:
		_remember("has_chosen", true)
		DirAccess.make_dir_recursive_absolute(_folder)
	OS.set_environment(_Link.FOLDER_VARIABLE, _folder if listens else "")
	for tab: _Tab in _tabs.values():
		tab.bar.listen.set_pressed_no_signal(listens)
		tab.tell_game("listen", [_folder if listens else ""])


func _on_menu_pressed(id: int) -> void:
	if id == _MENU_ID:
		_show_overlay(not _recall("overlay"))


func _show_overlay(shows: bool) -> void:
	_remember("overlay", shows)
	_menu.set_item_checked(_menu.get_item_index(_MENU_ID), shows)
	OS.set_environment(_Link.OVERLAY_VARIABLE, "1" if shows else "")
	for tab: _Tab in _tabs.values():
		tab.tell_game("overlay", [shows])


func _delete_old_runs() -> void:
	if DirAccess.dir_exists_absolute(_folder):
		for file in DirAccess.get_files_at(_folder):
			DirAccess.remove_absolute(_folder.path_join(file))


# Godot has no call for this menu.
static func _find_debug_menu() -> PopupMenu:
	for menu in EditorInterface.get_base_control().find_children("Debug", "PopupMenu", true, false):
		if menu.get_parent() is MenuBar:
			return menu
	return null


static func _recall(choice: String) -> bool:
	return EditorInterface.get_editor_settings().get_project_metadata("pings", choice, false)


static func _remember(choice: String, value: bool) -> void:
	if value != _recall(choice):
		EditorInterface.get_editor_settings().set_project_metadata("pings", choice, value)
