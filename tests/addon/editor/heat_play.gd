@tool
extends "driver.gd"
## Heat maps of one house, in 2D and in 3D.

const SoundLevel := preload("sound_level.gd")

var _menus: Node
var _house: SoundLevel
var _is_2d: bool


func play() -> void:
	_menus = find_part("heat/menus.gd")
	for kind: String in ["tiles", "mesh"]:
		_is_2d = kind == "tiles"
		await _open(kind)
		_house = SoundLevel.new(EditorInterface.get_edited_scene_root(), kind)
		await _map_the_house(kind)
	await _choose("spotted")
	await _open("mind")
	tell("off in another scene", _is_gone())
	await _choose("spotted")
	tell("no floor", _texts_of_legend()[-1])
	await _open("mesh")
	await _choose("Bell", false)
	await until(func() -> bool: return _menus.shown.cells.squares.instance_count > 0)
	EditorInterface.set_plugin_enabled("pings", false)
	await pause()
	tell("off with the plugin", _is_gone())


func _map_the_house(kind: String) -> void:
	tell("menu " + kind, _texts_of_menu())
	await _choose("Bell")
	tell("legend " + kind, _texts_of_legend())
	tell(
		"heard " + kind,
		_bands_at([Vector2(10.25, 6.25), Vector2(14.25, 1.75), Vector2(1.75, 6.25)])
	)

	var guard := _house.put(Node2D.new() if _is_2d else Node3D.new(), "Guard", 1.75, 9.75)
	var eyes := _house.add(PingEyes2D.new() if _is_2d else PingEyes3D.new(), "Eyes", guard)
	eyes.set(&"rotation", 0.0 if _is_2d else Vector3(0, -PI / 2, 0))
	_house.add(PingMind.new(), "Mind", guard)
	var spots: Array[Vector2] = [Vector2(6.75, 9.75), Vector2(13.75, 9.75), Vector2(10.25, 6.25)]
	await _choose("spotted")
	tell("spotted " + kind, _bands_at(spots))
	if _is_2d:
		var yellow: Color = _menus.shown.cells.colour_of(5)
		tell("pixels", count_pixels(EditorInterface.get_editor_viewport_2d(), yellow))

	var history := get_undo_redo()
	history.create_action("Move the guard")
	history.add_do_property(guard, &"position", _house.at(10.75, 9.75))
	history.commit_action()
	await _wait_for_map()
	tell("moved " + kind, _bands_at(spots))
	var fine: int = _menus.shown.cells.squares.instance_count
	await _choose("32 px" if _is_2d else "1 m")
	tell("coarser " + kind, float(fine) / _menus.shown.cells.squares.instance_count)
	await _choose("16 px" if _is_2d else "0.5 m", false)
	_menus.shown.legend.off.pressed.emit()
	await pause()
	tell("off " + kind, _is_gone())


func _open(scene: String) -> void:
	EditorInterface.open_scene_from_path("res://%s.tscn" % scene)
	EditorInterface.set_main_screen_editor("2D" if _is_2d else "3D")
	await pause()


func _is_gone() -> bool:
	return not (find_part("heat/legend.gd") or find_part("heat/cells.gd"))


func _texts_of_menu() -> Array:
	var menu: PopupMenu = _menus.buttons[_is_2d].get_popup()
	_menus.buttons[_is_2d].about_to_popup.emit()
	return range(menu.item_count).map(menu.get_item_text)


func _texts_of_legend() -> Array:
	var labels: Array = _menus.shown.legend.find_children("*", "Label", true, false)
	var shown := labels.filter(func(label: Label) -> bool: return label.is_visible_in_tree())
	return shown.map(func(label: Label) -> String: return label.text)


func _choose(words: String, waits := true) -> void:
	var index := _texts_of_menu().find_custom(func(text: String) -> bool: return words in text)
	_menus.buttons[_is_2d].get_popup().index_pressed.emit(index)
	if waits:
		await _wait_for_map()


func _wait_for_map() -> void:
	await until(func() -> bool: return not _menus.shown.is_processing())


# Read from what is drawn, at places that are given in cells of the house.
func _bands_at(spots: Array[Vector2]) -> Array:
	var cells: Node = _menus.shown.cells
	var colours := range(6).map(cells.colour_of)
	var bands := spots.map(func(_spot: Vector2) -> int: return -1)
	for index: int in cells.squares.visible_instance_count:
		var at: Variant
		if _is_2d:
			at = cells.squares.get_instance_transform_2d(index).origin / _house.unit()
		else:
			at = cells.squares.get_instance_transform(index).origin
			at = Vector2(at.x, at.z)
		var colour: Color = cells.squares.get_instance_color(index)
		for spot in spots.size():
			if at.distance_to(spots[spot]) < 0.36:
				bands[spot] = colours.find_custom(
					func(each: Color) -> bool: return absf(each.h - colour.h) < 0.01
				)
	return bands
