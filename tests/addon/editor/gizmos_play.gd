@tool
extends "driver.gd"

const Outline := preload("res://addons/pings/editor/gizmos/outline.gd")
const SoundLevel := preload("sound_level.gd")


func play() -> void:
	await _in_3d()
	await _in_2d()
	await _pick_a_type()
	await _sight("3D")
	await _sight("2D")
	for kind: String in ["tiles", "mesh", "grid"]:
		await _sound(kind)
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
	await _reasons(painter, scene)
	await select(scene.get_node("Bell"))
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


func _reasons(painter: Node, scene: Node) -> void:
	var board: RefCounted = painter.board
	var frame: Control = EditorInterface.get_editor_viewport_2d().get_parent()
	var is_deaf := func(label: RefCounted) -> bool: return label.text.begins_with("Deaf")
	ProjectSettings.set_setting("pings/layer_names/layer_1", "Steps: loud, soft")
	ProjectSettings.set_setting("pings/layer_names/layer_32", "Radio")
	await until(func() -> bool: return "Steps" in painter.labels.filter(is_deaf)[0].detail)
	await pause()
	await point_at(frame, painter.labels.filter(is_deaf)[0].box.get_center())
	tell("tip", board.tip)
	var overlaps := []
	for _zoom in 2:
		var boxes: Array = board.captions.map(func(label) -> Rect2: return label.box)
		boxes = boxes.filter(func(box: Rect2) -> bool: return box.has_area())
		var lies_alone := func(box: Rect2) -> bool: return boxes.filter(box.intersects).size() == 1
		overlaps.append([boxes.size(), boxes.all(lies_alone), board.captions[0].point])
		OS.execute("xdotool", ["click", "--repeat", "12", "--delay", "1", "5"])
		await pause()
	tell(
		"zoomed",
		[overlaps[0].slice(0, 2), overlaps[1].slice(0, 2), overlaps[0][2] != overlaps[1][2]]
	)
	OS.execute("xdotool", ["click", "--repeat", "24", "--delay", "1", "4"])
	var listed := find_part("inspector/verdict_list.gd")
	await click_item(listed.list, "Dull")
	tell("listed", [listed.title, listed.sentence.text] + items_of(listed.list))

	var deaf := scene.get_node("Deaf")
	await select(deaf)
	var boxes := EditorInterface.get_inspector().find_children("*", "CheckBox", true, false)
	boxes = boxes.filter(func(box: CheckBox) -> bool: return box.text.left(1).is_valid_int())
	var masks := [boxes.map(func(box: CheckBox) -> String: return box.text)]
	boxes[-1].button_pressed = true
	boxes[-1].pressed.emit()
	await pause()
	masks.append(deaf.mask)
	await press(KEY_Z, true)
	tell("layers", masks + [deaf.mask])


# Each drag goes to where the handle would be if its property had that value.
func _sight(kind: String) -> void:
	EditorInterface.open_scene_from_path("res://sight_%s.tscn" % kind.to_lower())
	EditorInterface.set_main_screen_editor(kind)
	await pause()
	var scene := EditorInterface.get_edited_scene_root()
	var gizmos := find_part("gizmos/gizmos.gd")
	var viewport := EditorInterface.get_editor_viewport_2d()
	var to_screen: Callable = gizmos.canvas.to_screen
	if kind == "3D":
		viewport = EditorInterface.get_editor_viewport_3d()
		viewport.get_camera_3d().look_at_from_position(Vector3(14, 14, 9), Vector3(0, 0, -3))
		to_screen = viewport.get_camera_3d().unproject_position
	var body := scene.get_node("Thief/Body" if kind == "3D" else "Thief")
	await select(body)
	var painter: Node = gizmos.preview.painter(kind == "2D")
	await until(func() -> bool: return not painter.labels.is_empty())
	tell("seen " + kind, _labels(painter))
	var eyes := scene.find_child("Eyes")
	var drags := [[body, 0, PackedVector2Array([Vector2(300, 100)])], [eyes, 3, 100.0]]
	if kind == "3D":
		drags = [[body, 0, PackedVector3Array([Vector3(1, 0.3, -1.1)])]]
		drags += [[eyes, 3, 7.0], [eyes, 1, 40.0], [eyes, 2, 30.0]]
	var values := []
	for each: Array in drags:
		await select(each[0])
		var handle: RefCounted = Outline.new(each[0]).handles[each[1]]
		var before: Variant = handle.value()
		handle.object.set(handle.property, each[2])
		var goal: Vector2 = to_screen.call(handle.place())
		handle.object.set(handle.property, before)
		await drag(viewport.get_parent(), to_screen.call(handle.place()), goal)
		values.append([handle.property, to_screen.call(handle.place()).distance_to(goal) < 4])
		if each[0] == body:
			await press(KEY_Z, true)
			values[-1].append(handle.value() == before)
	tell("dragged " + kind, values)
	await shoot("sight-" + kind)


func _sound(kind: String) -> void:
	EditorInterface.open_scene_from_path("res://%s.tscn" % kind)
	EditorInterface.set_main_screen_editor("2D" if kind == "tiles" else "3D")
	await pause()
	var scene := EditorInterface.get_edited_scene_root()
	var house := SoundLevel.new(scene, kind)
	var gizmos := find_part("gizmos/gizmos.gd")
	var viewport := EditorInterface.get_editor_viewport_2d()
	var to_screen: Callable = gizmos.canvas.to_screen
	if kind != "tiles":
		viewport = EditorInterface.get_editor_viewport_3d()
		viewport.get_camera_3d().look_at_from_position(Vector3(8, 12, 10), Vector3(8, 0, 6.5))
		to_screen = viewport.get_camera_3d().unproject_position
	await select(house.bell)
	var painter: Node = gizmos.preview.painter(kind == "tiles")
	await until(func() -> bool: return not painter.labels.is_empty())
	await shoot("sound-" + kind)
	tell("drawn " + kind, [painter.patches.by_key.size(), painter.line_count])
	var wall: Node = house.door.get_node("Wall")
	var edits := [
		func() -> void: house.noise.enabled = false,
		func() -> void: wall.transmission = 0.0,
		func() -> void: house.door.position = house.at(1.5, 1.5),
		func() -> void: _dig(house, kind),
		func() -> void: house.map.get_node("Paths").free(),
	]
	var seen := [_labels(painter)]
	for edit: Callable in edits:
		if edit == edits[-1]:
			EditorInterface.save_scene()
			tell("lent " + kind, "watcher" in FileAccess.get_file_as_string(scene.scene_file_path))
		painter.clear()
		edit.call()
		await get_tree().process_frame
		get_undo_redo().create_action("Edit", UndoRedo.MERGE_DISABLE, scene)
		get_undo_redo().add_do_property(scene, &"name", scene.name)
		get_undo_redo().commit_action()
		await until(func() -> bool: return not painter.labels.is_empty())
		seen.append(_labels(painter))
	tell("sound " + kind, seen)
	if kind != "grid":
		await select(house.noise)
		var handle: RefCounted = Outline.new(house.noise).handles[0]
		var goal: Vector3 = handle.origin + handle.direction * 1.5 * house.unit()
		await drag(viewport.get_parent(), to_screen.call(handle.place()), to_screen.call(goal))
		tell("noise " + kind, house.noise.radius / house.unit())


# A way through the wall, straight from the bell to the clerk.
func _dig(house: SoundLevel, kind: String) -> void:
	if kind == "tiles":
		house.map.erase_cell(Vector2i(7, 6))
	elif kind == "grid":
		house.map.set_cell_item(Vector3i(7, 0, 6), GridMap.INVALID_CELL_ITEM)
	else:
		var link: Node = house.add(NavigationLink3D.new(), "Tube")
		link.start_position = Vector3(6.5, 0.5, 6.5)
		link.end_position = Vector3(8.5, 0.5, 6.5)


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
	var texts: Array = painter.labels.map(func(label): return label.text)
	texts.sort()
	return texts
