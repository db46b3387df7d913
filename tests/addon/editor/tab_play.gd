@tool
extends "driver.gd"

var _tab: Control


func play() -> void:
	EditorInterface.open_scene_from_path("res://level_3d.tscn")
	EditorInterface.set_main_screen_editor("3D")
	_tab = await show_tab()
	var debug_menu: PopupMenu = get_tree().root.find_children("Debug", "PopupMenu", true, false)[0]
	debug_menu.id_pressed.emit(debug_menu.get_item_id(debug_menu.item_count - 1))
	EditorInterface.play_custom_scene("res://story.tscn")
	await until(func() -> bool: return _tab.ping_log.time > 2.0)
	await show_tab()
	await _inspect("live")
	await shoot("tab")
	await _filter_and_scrub()
	var file := folder().path_join("saved.pings")
	_tab.bar.file_chosen.emit(file, true)
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return not _tab.session.is_active())
	await show_tab()
	await _inspect("stopped")
	_tab.bar.file_chosen.emit(ProjectSettings.globalize_path("res://project.godot"), false)
	await pause()
	tell("foreign", [_tab.bar.status.text, _tab.pings.item_count])
	_tab.bar.file_chosen.emit(file, false)
	await until(
		func() -> bool: return _tab.ping_log.time > 2.0 and "Reading" not in _tab.bar.status.text
	)
	await _inspect("file")


func _inspect(stage: String) -> void:
	_tab.bar.pause.button_pressed = false
	await pause()
	tell(stage + " list", items_of(_tab.pings))
	await click_item(_tab.pings, "Ping #2")
	tell(stage + " effect", texts_of(_tab.details.get_root()))
	_tab.details.get_root().get_child(1).select(0)
	_tab.details.item_activated.emit()
	await pause()
	tell(stage + " cause", texts_of(_tab.details.get_root()))
	await click_item(_tab.why.names, "Far")
	await until(func() -> bool: return _tab.why.answer.text != "...")
	tell(stage + " why", _tab.why.answer.get_parsed_text())


func _filter_and_scrub() -> void:
	for search: String in ["[b]bold", "near", ""]:
		_tab.bar.search.text = search
		_tab.bar.search.text_changed.emit(search)
		await pause()
		tell("search " + search, items_of(_tab.pings))
	for index: int in [2, 0]:
		_tab.bar.category.select(index)
		_tab.bar.category.item_selected.emit(index)
		await pause()
		tell("category %d" % index, items_of(_tab.pings))
	await click_item(_tab.pings, "KnockPing #1")
	var timeline: Control = _tab.timeline
	timeline.scrubbed.emit(0.0)
	await pause()
	await drag(timeline, Vector2(timeline.x_of(0.2), 20), Vector2(timeline.x_of(0.4), 20))
	var painter: Node = _tab.picture.painter(false)
	var hue: Color = preload("res://addons/pings/debug/palette.gd").of_type("KnockPing")
	var pixels := count_pixels(EditorInterface.get_editor_viewport_3d(), hue)
	tell(
		"past",
		[timeline.cursor, items_of(_tab.pings), painter.sphere_count, painter.line_count, pixels]
	)
