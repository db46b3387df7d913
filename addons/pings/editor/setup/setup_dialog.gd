@tool
extends ConfirmationDialog
## Says which Python the game has, or which pack to add. Where the machine has a Python that lacks
## only numpy, a click makes a private environment instead.

const _Boot := preload("../../bridge/boot.gd")
const _Connector := preload("../../bridge/connector.gd")
const _PythonSurvey := preload("python_survey.gd")
const _RuntimePack := preload("../../bridge/runtime_pack.gd")
const _VenvJob := preload("venv_job.gd")

const _OFFER := (
	"Set Up makes a private environment from Python %s and downloads numpy into it with pip."
	+ " That goes into addons/pings/.local, which git ignores."
)
const _NO_PYTHON := (
	"Pings needs Python 3.11 or newer, and there is none on PATH."
	+ " Install one from python.org or your package manager, then restart the editor."
)
const _WIDTH := 620.0
const _LOG_HEIGHT := 170.0

var _message := Label.new()
var _progress := ProgressBar.new()
var _log := RichTextLabel.new()
var _look_again := add_button("Look Again", true)
var _survey: _PythonSurvey
var _action := Callable()


## Starts from a finished [param survey], or makes its own.
func _init(survey: _PythonSurvey = null) -> void:
	_survey = survey
	title = "Python for Pings"
	dialog_hide_on_ok = false
	confirmed.connect(func() -> void: _action.call())
	canceled.connect(queue_free)
	_look_again.pressed.connect(_look)
	_look_again.hide()
	var editor_scale := EditorInterface.get_editor_scale()
	_message.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	_message.custom_minimum_size.x = _WIDTH * editor_scale
	_message.size.x = _WIDTH * editor_scale  # or its first height is that of a word a line
	_progress.max_value = _VenvJob.STEP_COUNT + 1
	_log.custom_minimum_size.y = _LOG_HEIGHT * editor_scale
	_log.size_flags_vertical = Control.SIZE_EXPAND_FILL
	_log.scroll_following = true
	_log.selection_enabled = true
	var rows := VBoxContainer.new()
	for row: Control in [_message, _progress, _log]:
		rows.add_child(row)
	add_child(rows)


func _ready() -> void:
	if _survey:
		_show_survey()
	else:
		_look()


# The editor moves its one progress panel into whichever dialog is open, as when it imports on
# regaining the focus, and crashes later if that is freed.
func _notification(what: int) -> void:
	if what != NOTIFICATION_PREDELETE:
		return
	for child in get_children():
		if child.is_class("ProgressDialog") and not child.is_queued_for_deletion():
			remove_child(child)
			(Engine.get_main_loop() as SceneTree).root.add_child(child)


func _look() -> void:
	_log.clear()
	_show_work("Looking for Python...", _VenvJob.STEP_COUNT)
	_survey = _PythonSurvey.new()
	_survey.finished.connect(_show_survey)
	add_child(_survey)


func _show_survey() -> void:
	var python := _survey.python
	if python:
		_log.add_text("The game uses %s\n" % python.executable)
		var facts := [python.python, python.numpy]
		_show_choice("Pings is ready, with Python %s and numpy %s." % facts, "Done", queue_free)
		get_cancel_button().hide()
		return
	_log.add_text("Tried:\n  %s\n" % "\n  ".join(_survey.tried))
	var can_set_up := _Boot.engine_folders() and OS.get_environment("PINGS_PYTHON").is_empty()
	var has_a_pack := not _RuntimePack.platform().is_empty()
	if can_set_up and _survey.base:
		var other_way := _Connector.advice() + "\n\nOr: " if has_a_pack else ""
		_show_choice(other_way + _OFFER % _survey.base.python, "Set Up", _set_up)
		_look_again.show()
	elif can_set_up and not has_a_pack:
		_show_choice(_NO_PYTHON, "Look Again", _look)
	else:
		_show_choice(_Connector.advice(), "Look Again", _look)


func _set_up() -> void:
	_log.clear()
	_show_work("Starting...", 0)
	var job := _VenvJob.new(_survey.base.executable)
	job.printed.connect(_log.add_text)
	job.step_started.connect(_on_step_started)
	add_child(job)
	var problem: String = await job.finished
	job.queue_free()
	if problem:
		_show_choice(problem, "Try Again", _set_up)
	else:
		_look()


func _on_step_started(index: int, step: String) -> void:
	_show_work("Step %d of %d: %s..." % [index + 1, _VenvJob.STEP_COUNT, step], index)


func _show_work(text: String, steps_done: int) -> void:
	_message.text = text
	_progress.value = steps_done
	_progress.show()
	_look_again.hide()
	_action = func() -> void: pass
	get_ok_button().disabled = true
	cancel_button_text = "Cancel"


func _show_choice(text: String, button: String, action: Callable) -> void:
	_message.text = text
	_progress.hide()
	_action = action
	ok_button_text = button
	get_ok_button().disabled = false
	cancel_button_text = "Not Now"
