@tool
extends "driver.gd"

const Outline := preload("res://addons/pings/editor/gizmos/outline.gd")


func play() -> void:
	await _in_3d()
	await _in_2d()
	await _pick_a_type()
	var debug_menu: PopupMenu = get_tree().root.find_children("Debug", "PopupMenu", true, false)[0]
	tell("menu", debug_menu.get_item_text(debug_menu.item_count - 1))
	tell("templates", DirAccess.get_directories_at("res://script_templates"))
	EditorInterface.set_plugin_enabled("pings", false)
	await pause()
	tell(
		"left",
		[find_part("debugger/tab.gd"), DirAccess.dir_exists_absolute("res://script_templates")]
	)
	tell("menu after", debug_menu.get_item_text(debug_menu.item_count - 1))


func _in_3d() -> void:
	EditorInterface.open_scene_from_path("res://level_3d.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await pause()
	var scene := EditorInterface.get_edited_scene_root()
	var viewport := EditorInterface.get_editor_viewport_3d()
	var camera := viewport.get_camera_3d()
	camera.look_at_from_position(Vector3(1, 9, 9), Vector3(1, 0, 0))
	await select(scene.get_node("Bell"))
	var painter: Node = find_part("gizmos/gizmos.gd").preview.painter(false)
	await until(func() -> bool: return not painter.labels.is_empty())
	tell("preview", _labels(painter))
	await shoot("gizmos-3d")
	tell("pixels 3d", Outline.COLOURS.map(func(colour): return count_pixels(viewport, colour)))
	scene.get_node("Bell").position.x = -5
	await pause(1.2)
	tell("preview after moving", _labels(painter))
	for path: String in ["Shaped", "Near"]:
		var ears := scene.get_node(path)
		await select(ears)
		var radii := [ears.radius]
		var from := camera.unproject_position(ears.position + Vector3.RIGHT * ears.radius)
		await drag(
			viewport.get_parent(), from, camera.unproject_position(ears.position + Vector3(3, 0, 0))
		)
		radii.append(ears.radius)
		await press(KEY_Z, true)
		tell("radius of " + path, radii + [ears.radius])
	tell("preview after leaving", _labels(painter))


func _in_2d() -> void:
	EditorInterface.open_scene_from_path("res://level_2d.tscn")
	EditorInterface.set_main_screen_editor("2D")
	await pause()
	var scene := EditorInterface.get_edited_scene_root()
	var gizmos := find_part("gizmos/gizmos.gd")
	await select(scene.get_node("Bell"))
	var painter: Node = gizmos.preview.painter(true)
	await until(func() -> bool: return not painter.labels.is_empty())
	tell("preview 2d", _labels(painter))
	await shoot("gizmos-2d")
	tell("pixels 2d", count_pixels(get_viewport(), Outline.EMITTER))
	var ears := scene.get_node("Near")
	await select(ears)
	var at := Vector3(ears.position.x, ears.position.y, 0)
	var from: Vector2 = gizmos.canvas.to_screen(at + Vector3.DOWN * ears.radius)
	var to: Vector2 = gizmos.canvas.to_screen(at + Vector3.DOWN * 120)
	await drag(EditorInterface.get_editor_viewport_2d().get_parent(), from, to)
	var radii := [ears.radius]
	await press(KEY_Z, true)
	tell("radius 2d", radii + [ears.radius])


func _pick_a_type() -> void:
	var responder := EditorInterface.get_edited_scene_root().get_node("Near/Hearing")
	await select(responder)
	var button: MenuButton = find_part("inspector/type_picker.gd").button
	button.show_popup()
	var menu := button.get_popup()
	tell("types", range(menu.item_count).map(menu.get_item_text))
	await shoot("type-picker")
	menu.index_pressed.emit(1)
	menu.hide()
	await pause()
	var picked := [responder.ping_types.map(func(type): return type.get_global_name())]
	await press(KEY_Z, true)
	tell("picked", picked + [responder.ping_types])


func _labels(painter: Node) -> Array:
	var texts: Array = painter.labels.map(func(label): return label[0])
	texts.sort()
	return texts
