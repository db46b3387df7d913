@tool
extends EditorProperty
## A menu of the project's ping types, with a tick for each one that is listed.

const _PingTypes := preload("../../host/tables/ping_types.gd")

var button := MenuButton.new()


func _init() -> void:
	button.flat = false
	button.clip_text = true
	button.auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	button.about_to_popup.connect(_fill_menu)
	button.get_popup().hide_on_checkable_item_selection = false
	button.get_popup().index_pressed.connect(_on_pressed)
	add_child(button)
	add_focusable(button)


func _update_property() -> void:
	var names := _listed().map(_PingTypes.name_of)
	button.text = ", ".join(names) if names else "Choose..."


func _listed() -> Array[Script]:
	var listed: Array[Script] = []
	listed.assign(get_edited_object().get(get_edited_property()).filter(is_instance_valid))
	return listed


func _fill_menu() -> void:
	var menu := button.get_popup()
	menu.clear()
	var classes := ProjectSettings.get_global_class_list()
	classes.sort_custom(
		func(a: Dictionary, b: Dictionary) -> bool: return str(a["class"]) < str(b["class"])
	)
	_add_family(menu, Ping, classes, 0)
	for type in _listed():
		if type.get_global_name().is_empty():
			_add_item(menu, type, 0)


func _add_family(menu: PopupMenu, type: Script, classes: Array[Dictionary], depth: int) -> void:
	_add_item(menu, type, depth)
	for global in classes:
		var subtype: Script = load(global.path) if global.base == type.get_global_name() else null
		if subtype:
			_add_family(menu, subtype, classes, depth + 1)


func _add_item(menu: PopupMenu, type: Script, depth: int) -> void:
	menu.add_check_item(_PingTypes.name_of(type))
	menu.set_item_metadata(-1, type)
	menu.set_item_indent(-1, depth)
	menu.set_item_checked(-1, type in _listed())


func _on_pressed(index: int) -> void:
	var menu := button.get_popup()
	var type: Script = menu.get_item_metadata(index)
	var listed := _listed()
	if type in listed:
		listed.erase(type)
	else:
		listed.append(type)
	menu.set_item_checked(index, type in listed)
	emit_changed(get_edited_property(), listed)
