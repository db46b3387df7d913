@tool
extends RefCounted
## A mind's configuration warnings.

const _Actors := preload("actors.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Settings := preload("settings.gd")

const _EYES: Array[StringName] = [&"PingEyes3D", &"PingEyes2D"]

## Has the editor's engine answer AskMindProblems, while the plugin is on.
static var find_problems: Callable


static func of(mind: Node) -> PackedStringArray:
	var warnings := PackedStringArray()
	var settings: PingMindSettings = mind.settings
	var listeners := _Actors.listeners_of(mind)
	if not mind.listeners.all(_Actors.is_listener):
		warnings.append(
			"Each of Listeners must be a ping listener. Choose one, or remove the item."
		)
	elif mind != mind.get_tree().edited_scene_root and not listeners:
		var text := "It has no eyes or ears. Add a ping listener under %s, or fill in Listeners."
		warnings.append(text % _Actors.of(mind).name)
	if not settings:
		return warnings
	_Settings.watch(settings, mind.update_configuration_warnings)
	if not settings.senses:
		warnings.append("Its settings have no Senses. Add one for each ping type that alerts it.")
	if not settings.stages:
		warnings.append("Its settings have no Stages, so no signal will fire. Add at least one.")
	for sense in settings.senses if listeners else []:
		if sense and _PingTypes.is_type(sense.type):
			warnings.append_array(_of_a_sense(sense.type, listeners))
	if find_problems.is_valid():
		warnings.append_array(find_problems.call(_Settings.question(_Settings.read(settings))))
	return warnings


# Only eyes take sights, and they take nothing else.
static func _of_a_sense(type: Script, listeners: Array) -> PackedStringArray:
	var eyes := listeners.filter(_Kinds.extends_one_of.bind(_EYES)).size()
	var text := "Its sense of %s needs %s. Add one, or remove that sense."
	if _PingTypes.inherits(type, PingSight):
		return [] if eyes else [text % [_PingTypes.name_of(type), "a PingEyes3D or PingEyes2D"]]
	if eyes < listeners.size() or type == Ping:
		return []
	return [text % [_PingTypes.name_of(type), "a listener besides its eyes"]]
