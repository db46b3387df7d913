@tool
extends "driver.gd"


func play() -> void:
	EditorInterface.open_scene_from_path("res://mind.tscn")
	await pause()
	var guard := EditorInterface.get_edited_scene_root()
	var mind: PingMind = guard.get_node("Mind")
	await select(mind)
	tell("bare", _shown_warnings())
	for listener: Node in [PingListener3D.new(), PingEyes3D.new()]:
		guard.get_node("Head").add_child(listener)
		listener.owner = guard
	tell("with ears", await _next_warnings())

	var ready_made: PingMindSettings = load("res://addons/pings/minds/guard.tres")
	mind.settings = ready_made.duplicate_deep(Resource.DEEP_DUPLICATE_INTERNAL)
	mind.settings.stages[0].at = 0.7
	mind.settings.senses[1].type = null
	tell("spoilt", await _next_warnings())
	mind.settings.stages[0].at = 0.1
	tell("half mended", await _next_warnings())
	EditorInterface.edit_resource(mind.settings.senses[1])
	await pause()
	var button: MenuButton = find_part("inspector/one_type_picker.gd").button
	button.show_popup()
	var menu := button.get_popup()
	menu.index_pressed.emit(range(menu.item_count).map(menu.get_item_text).find("KnockPing"))
	menu.hide()
	tell("mended", [await _next_warnings(), button.text, ready_made.stages[0].at])


func _next_warnings() -> String:
	var before := _shown_warnings()
	await until(func() -> bool: return _shown_warnings() != before, 20.0)
	return _shown_warnings()


# What the scene dock has beside the mind, which changes only if the node has asked for that.
func _shown_warnings() -> String:
	var text := ""
	for dock in get_tree().root.find_children("*", "SceneTreeDock", true, false):
		for tree: Tree in dock.find_children("*", "Tree", true, false):
			for item in tree.get_root().get_children() if tree.get_root() else []:
				for index: int in item.get_button_count(0) if item.get_text(0) == "Mind" else 0:
					var tip: String = item.get_button_tooltip_text(0, index)
					text += tip if "warning" in tip else ""
	return " ".join(text.replace("\n", " ").split(" ", false))
