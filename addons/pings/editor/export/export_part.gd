@tool
extends RefCounted
## Makes Godot's Export carry what Pings needs: its scripts, and a Python.

const _PythonExport := preload("python_export.gd")
const _ScriptExport := preload("script_export.gd")

var _exports: Array[EditorExportPlugin] = [_PythonExport.new(), _ScriptExport.new()]


func enter(plugin: EditorPlugin) -> void:
	for export in _exports:
		plugin.add_export_plugin(export)


func exit(plugin: EditorPlugin) -> void:
	for export in _exports:
		plugin.remove_export_plugin(export)
