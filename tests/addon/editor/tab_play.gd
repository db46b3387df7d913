@tool
extends "driver.gd"

var _tab: Control


func play() -> void:
	EditorInterface.open_scene_from_path("res://level_3d.tscn")
	EditorInterface.set_main_screen_editor("3D")
	await _find_the_tab()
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
	if OS.get_environment("PINGS_TRANSPORT") == "embedded":
		await _watch_a_mind()


# In a small window, a click on the bottom panel's own bar must be all that it takes.
func _find_the_tab() -> void:
	_tab = find_part("debugger/tab.gd")
	get_window().size = Vector2i(1280, 720)
	await pause()
	var dock := _tab.get_parent().get_parent()
	var panel: TabContainer = dock.get_parent()
	var bar := panel.get_tab_bar()
	panel.get_child(1).title = "Debugger (123)"  # As wide as errors make it.
	await pause()
	await point_at(bar, bar.get_tab_rect(panel.get_tab_idx_from_control(dock)).get_center(), 1)
	tell("found", [_tab.is_visible_in_tree(), _tab.get_global_rect().end.x < 1280])
	get_window().size = Vector2i(1600, 900)
	await pause()


func _watch_a_mind() -> void:
	EditorInterface.play_custom_scene("res://guards.tscn")
	var earlier: RefCounted = _tab.ping_log
	await until(func() -> bool: return _tab.ping_log != earlier and _tab.ping_log.time > 1.0)
	await show_tab()
	var minds: Control = _tab.minds
	var unseen: Array = [minds.question(), minds.roster.names.size()]
	await click(_tab.bar.minds)
	var list: ItemList = minds.roster.list
	await until(func() -> bool: return list.item_count > 0)
	tell("roster", unseen + items_of(list))
	await point_at(list, list.get_item_rect(1).get_center(), 1)
	await _until_it_says("Told by")
	await until(func() -> bool: return minds.chart.samples.times[0] < 0.5)
	tell("told", minds.beliefs.get_parsed_text())
	FileAccess.open("res://looked", FileAccess.WRITE).close()
	await _until_it_says("Bob: alerted")
	var marks: Array = _tab.picture.painter(false).labels
	tell("marked", marks.map(func(mark) -> Array: return [mark.text, mark.place.x]))
	await shoot("mind")
	var file := folder().path_join("guards.pings")
	_tab.bar.file_chosen.emit(file, true)
	EditorInterface.stop_playing_scene()
	await until(func() -> bool: return not _tab.session.is_active())
	await show_tab()
	_tab.bar.file_chosen.emit(file, false)
	await _until_it_says("Bob: alerted")
	var stages := [items_of(list)]
	await point_at(minds.chart, Vector2(minds.chart.x_of(0.2), 40), 1)
	for _stop in 3:
		stages.append(minds.beliefs.get_parsed_text().get_slice("\n", 0))
		await press(KEY_RIGHT)
	tell("recorded mind", stages)


func _until_it_says(words: String) -> void:
	await pause()
	await until(func() -> bool: return words in _tab.minds.beliefs.get_parsed_text())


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
