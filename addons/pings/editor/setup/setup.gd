@tool
extends Node
## Looks for Python when the editor opens, which unpacks the pack, and speaks up if none will do.

const _Connector := preload("../../bridge/connector.gd")
const _PythonSurvey := preload("python_survey.gd")
const _SetupDialog := preload("setup_dialog.gd")

const MENU_ITEM := "Set Up Python for Pings..."

var _dialog: _SetupDialog


func _ready() -> void:
	if _Connector.obstacle():
		push_error("Pings: nothing will be heard. " + _Connector.obstacle())
	elif DisplayServer.get_name() != "headless":
		var survey := _PythonSurvey.new()
		add_child(survey)
		await survey.finished
		if survey.python.is_empty():
			open(survey)


func _exit_tree() -> void:
	if is_instance_valid(_dialog):
		_dialog.queue_free()


func open(survey: _PythonSurvey = null) -> void:
	if _Connector.obstacle():
		EditorInterface.get_editor_toaster().push_toast(
			_Connector.obstacle(), EditorToaster.SEVERITY_ERROR
		)
	elif not is_instance_valid(_dialog):
		_dialog = _SetupDialog.new(survey)
		EditorInterface.popup_dialog_centered(_dialog)
