@tool
extends Node
## Keeps minds' configuration warnings true. The core judges their settings, as in a game.

const _EditorEngine := preload("../editor_engine.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Warnings := preload("../../host/minds/warnings.gd")

const _MOST_ANSWERS := 256

var _engine := _EditorEngine.new()
var _answers: Dictionary[Dictionary, PackedStringArray] = {}
var _is_update_due := false


func _enter_tree() -> void:
	_Warnings.find_problems = _find_problems
	get_tree().node_added.connect(_on_node_moved)
	get_tree().node_removed.connect(_on_node_moved)


func _exit_tree() -> void:
	_Warnings.find_problems = Callable()
	get_tree().node_added.disconnect(_on_node_moved)
	get_tree().node_removed.disconnect(_on_node_moved)


func _find_problems(question: Dictionary) -> PackedStringArray:
	if not _answers.has(question):
		var wire := _engine.wire()
		var problems: Variant = wire.ask("AskMindProblems", question) if wire else null
		if problems == null:
			return ["Its settings can't be checked. " + _EditorEngine.absence()]
		if _answers.size() == _MOST_ANSWERS:
			_answers.clear()
		_answers[question] = PackedStringArray(problems)
	return _answers[question]


func _on_node_moved(node: Node) -> void:
	if not _is_update_due and _Kinds.is_placed_listener(node):
		_is_update_due = true
		_update_warnings.call_deferred()


func _update_warnings() -> void:
	_is_update_due = false
	var root := EditorInterface.get_edited_scene_root()
	for mind: Node in root.find_children("*", "PingMind") if root else []:
		mind.update_configuration_warnings()
