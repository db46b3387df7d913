@tool
extends HFlowContainer
## The tab's buttons and filters.

signal filters_changed
signal view_changed
signal file_chosen(path: String, is_for_saving: bool)

var pings := _add_view("Pings", "What was emitted, who got it, and why not.")
var minds := _add_view("Minds", "What one guard believes, and what made him.")
var listen := _add_button(
	"Listen", "Follow and record the game. When off it costs the game nothing."
)
var pause := _add_button("Pause", "Hold the timeline still. The game goes on.")
var search := LineEdit.new()
var category := OptionButton.new()
var type := OptionButton.new()
var open := _add_button("Open...", "Open a recording.")
var save := _add_button("Save...", "Save what the tab has followed as a recording.")
var status := Label.new()
var dialog := EditorFileDialog.new()


func _init() -> void:
	pings.button_group = ButtonGroup.new()
	minds.button_group = pings.button_group
	pings.button_pressed = true
	minds.toggled.connect(_on_view_changed)
	search.placeholder_text = "Search pings and listeners"
	search.clear_button_enabled = true
	search.custom_minimum_size.x = 190 * EditorInterface.get_editor_scale()
	search.text_changed.connect(filters_changed.emit.unbind(1))
	add_child(search)
	for menu: OptionButton in [category, type]:
		menu.add_item("All categories" if menu == category else "All types")
		menu.fit_to_longest_item = false
		menu.item_selected.connect(filters_changed.emit.unbind(1))
		add_child(menu)
	status.custom_minimum_size.x = search.custom_minimum_size.x
	status.size_flags_horizontal = Control.SIZE_EXPAND_FILL
	status.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	status.mouse_filter = Control.MOUSE_FILTER_PASS
	add_child(status)
	open.pressed.connect(_ask_for_file.bind(EditorFileDialog.FILE_MODE_OPEN_FILE))
	save.pressed.connect(_ask_for_file.bind(EditorFileDialog.FILE_MODE_SAVE_FILE))
	dialog.access = EditorFileDialog.ACCESS_FILESYSTEM
	dialog.add_filter("*.pings", "Pings recordings")
	dialog.file_selected.connect(_on_file_selected)
	add_child(dialog)


## The menu's choice, or nothing for all.
static func choice_of(menu: OptionButton) -> String:
	return menu.get_item_text(menu.selected) if menu.selected > 0 else ""


## Gives a menu the choices that it lacks. They only ever grow at the end.
static func offer(menu: OptionButton, choices: Array) -> void:
	for choice: String in choices.slice(menu.item_count - 1):
		menu.add_item(choice)


func say(text: String) -> void:
	status.text = text
	status.tooltip_text = text


func reset_menus() -> void:
	for menu: OptionButton in [category, type]:
		menu.select(0)
		menu.item_count = 1


func _add_view(text: String, tip: String) -> Button:
	var button := Button.new()
	button.text = text
	button.tooltip_text = tip
	button.toggle_mode = true
	button.theme_type_variation = &"FlatButton"
	add_child(button)
	return button


func _on_view_changed(shows_minds: bool) -> void:
	for filter: Control in [search, category, type]:
		filter.visible = not shows_minds
	view_changed.emit()


func _add_button(text: String, tip: String) -> Button:
	var button: Button = Button.new() if text.ends_with("...") else CheckBox.new()
	button.text = text
	button.tooltip_text = tip
	add_child(button)
	return button


func _ask_for_file(mode: int) -> void:
	dialog.set(&"file_mode", mode)
	dialog.popup_file_dialog()


func _on_file_selected(path: String) -> void:
	file_chosen.emit(path, dialog.file_mode == EditorFileDialog.FILE_MODE_SAVE_FILE)
