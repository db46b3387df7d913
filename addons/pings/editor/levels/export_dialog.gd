@tool
extends AcceptDialog
## Exports the open scene as a level, in a Godot of its own, and says how that went.

const MENU_ITEM := "Export Level for Pings..."

const _SCRIPT := "res://addons/pings/levels/command.gd"
const _WATCH_SECONDS := 120
const _WATCH_OPTION := "Watch the patrols for"
const _WATCH_CHOICES: Array[int] = [0, 30, _WATCH_SECONDS, 600]
const _WIDTH := 560.0

var _scene: String
var _path: String
var _picker := EditorFileDialog.new()
var _stage := DirAccess.create_temp("pings")
var _answer := _stage.get_current_dir().path_join("answer.json")
var _child := 0
var _began := 0


## For the menu.
static func open() -> void:
	var root := EditorInterface.get_edited_scene_root()
	if root and root.scene_file_path:
		EditorInterface.get_base_control().add_child(new(root.scene_file_path))
	else:
		var text := "Open the level's scene, and save it, before exporting it."
		EditorInterface.get_editor_toaster().push_toast(text, EditorToaster.SEVERITY_WARNING)


func _init(scene := "") -> void:
	_scene = scene
	title = MENU_ITEM.trim_suffix("...")
	dialog_autowrap = true
	min_size.x = int(_WIDTH * EditorInterface.get_editor_scale())
	confirmed.connect(queue_free)
	canceled.connect(queue_free)


func _ready() -> void:
	set_process(false)
	_picker.title = title
	_picker.mode_overrides_title = false
	_picker.file_mode = EditorFileDialog.FILE_MODE_SAVE_FILE
	_picker.add_filter("*.level", "Pings level")
	var choices := _WATCH_CHOICES.map(
		func(each: int) -> String: return "%d seconds" % each if each else "No time: go by paths"
	)
	_picker.add_option(_WATCH_OPTION, choices, _WATCH_CHOICES.find(_WATCH_SECONDS))
	_picker.file_selected.connect(_start, CONNECT_DEFERRED)
	_picker.canceled.connect(queue_free)
	tree_exiting.connect(_picker.queue_free)
	_show_picker.call_deferred()


func _process(_delta: float) -> void:
	if OS.is_process_running(_child):
		var seconds := (Time.get_ticks_msec() - _began) / 1000.0
		dialog_text = "Running %s with no window... %d s" % [_scene, seconds]
		return
	_child = 0
	set_process(false)
	ok_button_text = "OK"
	dialog_text = _outcome()
	reset_size()


func _exit_tree() -> void:
	if _child:
		OS.kill(_child)


func _show_picker() -> void:
	get_parent().add_child(_picker)
	_picker.current_path = _scene.get_basename() + ".level"
	_picker.popup_file_dialog()


func _start(path: String) -> void:
	_path = path
	EditorInterface.save_all_scenes()  # As playing does, since the other Godot reads the files.
	var seconds := _WATCH_CHOICES[_picker.get_selected_options()[_WATCH_OPTION]]
	var arguments := ["--headless", "--quiet", "--path", ProjectSettings.globalize_path("res://")]
	arguments += ["--fixed-fps", "60", "--log-file", _answer.get_base_dir().path_join("log")]
	arguments += ["--script", _SCRIPT, "--", _scene, path, str(seconds), _answer]
	_child = OS.create_process(OS.get_executable_path(), arguments)
	_began = Time.get_ticks_msec()
	ok_button_text = "Cancel"
	set_process(true)
	popup_centered()


func _outcome() -> String:
	if not FileAccess.file_exists(_answer):
		return "%s was not exported: its Godot ended early. Play the scene to see why." % _scene
	var answer: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(_answer))
	if answer.problem:
		return "%s was not exported: %s." % [_scene, answer.problem]
	return "\n\n".join(["Wrote %s: %s." % [_path, answer.summary]] + answer.notes)
