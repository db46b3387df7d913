@tool
extends EditorPlugin
## Exports with one preset after another, as from the dialog. The user arguments name the presets.


class Platforms:
	extends EditorExportPlugin

	var seen := {}

	func _get_name():
		return "Platforms"

	func _supports_platform(platform):
		seen[platform] = true
		return false


func _ready() -> void:
	var platforms := Platforms.new()
	add_export_plugin(platforms)
	while EditorInterface.get_resource_filesystem().is_scanning() or platforms.seen.is_empty():
		await get_tree().process_frame
	for _frame in 10:
		await get_tree().process_frame
	for wanted in OS.get_cmdline_user_args():
		for platform: EditorExportPlatform in platforms.seen:
			for preset: EditorExportPreset in platform.get_current_presets():
				if preset.get_preset_name() == wanted:
					_export(platform, preset)
	remove_export_plugin(platforms)
	get_tree().quit()


func _export(platform: EditorExportPlatform, preset: EditorExportPreset) -> void:
	var path := preset.get_export_path()
	var export := platform.export_pack if path.ends_with(".pck") else platform.export_project
	platform.clear_messages()
	var error: Error = export.call(preset, false, path)
	var messages := range(platform.get_message_count()).map(platform.get_message_text)
	print("exported: ", JSON.stringify([preset.get_preset_name(), error == OK, messages]))
