@tool
extends EditorPlugin
## Does in the editor what a user would. The first user argument names the method.

const PLUGIN := "pings"
const TITLE := "Python for Pings"


func _ready() -> void:
	var arguments := OS.get_cmdline_user_args()
	if arguments.is_empty():
		return
	while EditorInterface.get_resource_filesystem().is_scanning():
		await get_tree().process_frame
	await _frames(10)
	await call(arguments[0])
	await _frames(10)
	get_tree().quit()


func enable() -> void:
	EditorInterface.set_plugin_enabled(PLUGIN, true)
	await _frames(10)
	ProjectSettings.save()


func disable() -> void:
	EditorInterface.set_plugin_enabled(PLUGIN, false)
	await _frames(10)
	ProjectSettings.save()


func toggle() -> void:
	for step: Callable in [enable, disable, enable]:
		await step.call()


## Plays at once, so the game and the editor may both be unpacking.
func enable_and_play() -> void:
	await enable()
	_copy_files("res://../example", "res://")
	await _play()
	print("dialog: ", get_last_exclusive_window() is AcceptDialog)


## The pack arrives while the dialog asks for it. Playing at once shows progress in the dialog.
func add_pack_and_play() -> void:
	var dialog := await _wait_for("Look Again")
	_copy_files("res://../downloads", "res://addons/pings/packs")
	dialog.get_ok_button().pressed.emit()
	await _click("Done")
	await _play()


## The first attempt finds no wheel. Then one arrives, as when the network comes back.
func set_up() -> void:
	await enable()
	await _click("Set Up")
	await _wait_for("Try Again")
	DirAccess.rename_absolute("res://../wheels-later", "res://../wheels")
	await _click("Try Again")
	await _click("Done")


## Cancels in the middle of the work, and then while the dialog looks for Python.
func give_up() -> void:
	await enable()
	var dialog := await _wait_for("Set Up")
	dialog.get_ok_button().pressed.emit()
	await _frames(2)
	dialog.get_cancel_button().pressed.emit()
	await _frames(10)
	for menu: PopupMenu in get_tree().root.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if "Set Up Python" in menu.get_item_text(index):
				menu.index_pressed.emit(index)
	dialog = get_last_exclusive_window()
	print("dialog: ", dialog.get_child(0).get_child(0).text)
	dialog.get_cancel_button().pressed.emit()
	await disable()


func _copy_files(from: String, to: String) -> void:
	for file in DirAccess.get_files_at(ProjectSettings.globalize_path(from)):
		DirAccess.copy_absolute(from.path_join(file), to.path_join(file))


func _play() -> void:
	EditorInterface.play_custom_scene("res://main.tscn")
	while EditorInterface.is_playing_scene():
		await get_tree().process_frame


func _click(button: String) -> void:
	var dialog := await _wait_for(button)
	dialog.get_ok_button().pressed.emit()


## Prints each thing that the dialog says on the way.
func _wait_for(button: String) -> ConfirmationDialog:
	var said := ""
	while true:
		await get_tree().process_frame
		var dialog := get_last_exclusive_window() as ConfirmationDialog
		if dialog == null or dialog.title != TITLE:
			continue
		var label: Label = dialog.get_child(0).get_child(0)
		if label.text != said:
			said = label.text
			print("dialog: ", said)
		if dialog.ok_button_text == button and not dialog.get_ok_button().disabled:
			return dialog
	return null


func _frames(count: int) -> void:
	for _frame in count:
		await get_tree().process_frame
