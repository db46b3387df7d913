@tool
extends EditorPlugin

const Settings := preload("../runtime/settings.gd")

const AUTOLOAD := "Pings"
const AUTOLOAD_PATH := "res://addons/pings/runtime/pings.gd"


func _enter_tree() -> void:
	Settings.declare()


func _enable_plugin() -> void:
	if not ProjectSettings.has_setting("autoload/" + AUTOLOAD):
		add_autoload_singleton(AUTOLOAD, AUTOLOAD_PATH)


func _disable_plugin() -> void:
	remove_autoload_singleton(AUTOLOAD)
