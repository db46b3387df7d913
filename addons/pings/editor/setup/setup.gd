@tool
extends RefCounted
## Looks for Python when the editor opens, and offers to set one up if none will do.

const _Connector := preload("../../bridge/connector.gd")
const _PythonSurvey := preload("python_survey.gd")
const _SetupDialog := preload("setup_dialog.gd")

const MENU_ITEM := "Set Up Python for Pings..."

var _survey: _PythonSurvey
var _dialog: _SetupDialog


func enter(plugin: EditorPlugin) -> void:
	plugin.add_tool_menu_item(MENU_ITEM, _open)
	if _Connector.obstacle():
		push_error("Pings: nothing will be heard. " + _Connector.obstacle())
	elif DisplayServer.get_name() != "headless":
		_survey = _PythonSurvey.new()
		_survey.finished.connect(_on_first_survey)
		_survey.start()


func exit(plugin: EditorPlugin) -> void:
	plugin.remove_tool_menu_item(MENU_ITEM)
	if _survey:
		_survey.abandon()
	if is_instance_valid(_dialog):
		_dialog.queue_free()


func _on_first_survey() -> void:
	if _survey.python.is_empty():
		_open(_survey)


func _open(survey: _PythonSurvey = null) -> void:
	if _Connector.obstacle():
		EditorInterface.get_editor_toaster().push_toast(
			_Connector.obstacle(), EditorToaster.SEVERITY_ERROR
		)
	elif not is_instance_valid(_dialog):
		_dialog = _SetupDialog.new(survey)
		EditorInterface.popup_dialog_centered(_dialog)
