@tool
extends RefCounted
## A mind's configuration warnings.

const _Actors := preload("actors.gd")
const _Settings := preload("settings.gd")

const NOT_A_LISTENER := "Each of Listeners must be a ping listener, such as eyes or ears."

## Has the editor's engine answer AskMindProblems, while the plugin is on.
static var find_problems: Callable


static func of(mind: Node) -> PackedStringArray:
	var warnings := PackedStringArray()
	var settings: PingMindSettings = mind.settings
	if not mind.listeners.all(_Actors.is_listener):
		warnings.append(NOT_A_LISTENER + " Choose one, or remove the item.")
	elif mind != mind.get_tree().edited_scene_root and not _Actors.listeners_of(mind):
		var text := "It has no eyes or ears. Add a ping listener under %s, or fill in Listeners."
		warnings.append(text % _Actors.of(mind).name)
	if not settings:
		return warnings
	_Settings.watch(settings, mind.update_configuration_warnings)
	if not settings.senses:
		warnings.append("Its settings have no Senses. Add one for each ping type that alerts it.")
	if not settings.stages:
		warnings.append("Its settings have no Stages, so no signal will fire. Add at least one.")
	if find_problems.is_valid():
		warnings.append_array(find_problems.call(_Settings.question(_Settings.read(settings))))
	return warnings
