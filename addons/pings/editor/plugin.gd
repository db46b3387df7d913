@tool
extends EditorPlugin

const _Settings := preload("../runtime/settings.gd")

const AUTOLOAD := "Pings"
const AUTOLOAD_PATH := "res://addons/pings/runtime/pings.gd"
## Scripts with [code]enter(plugin)[/code] and [code]exit(plugin)[/code].
const PARTS: Array[GDScript] = [
	preload("export/export_part.gd"),
	preload("setup/setup_part.gd"),
]

var _parts: Array[RefCounted] = []


func _enter_tree() -> void:
	_Settings.declare()
	for part in PARTS:
		_parts.append(part.new())
		_parts[-1].enter(self)


func _exit_tree() -> void:
	while not _parts.is_empty():
		_parts.pop_back().exit(self)


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, AUTOLOAD_PATH)


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
