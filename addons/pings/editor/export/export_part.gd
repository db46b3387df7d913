@tool
extends RefCounted
## Makes Godot's Export bundle Python with the game.

const _PythonExport := preload("python_export.gd")

var _export := _PythonExport.new()


func enter(plugin: EditorPlugin) -> void:
	plugin.add_export_plugin(_export)


func exit(plugin: EditorPlugin) -> void:
	plugin.remove_export_plugin(_export)
