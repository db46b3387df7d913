@tool
extends EditorExportPlugin
## Hands each export to [code]pings_py/export[/code], which decides what to bundle.

const _Boot := preload("../../bridge/boot.gd")
const _Connector := preload("../../bridge/connector.gd")
const _Probe := preload("../../bridge/probe.gd")
const _PythonFinder := preload("../../bridge/python_finder.gd")

const _CATEGORY := "Pings"
const _PROBE_SECONDS := 60.0
const _BUNDLE_SECONDS := 900.0
## Each is a string option under [code]pings/[/code] in a preset, with its hint.
const _OPTIONS := {
	runtime_folder = [PROPERTY_HINT_GLOBAL_DIR, ""],
	numpy_wheel = [PROPERTY_HINT_GLOBAL_FILE, "*.whl"],
	extra_files = [PROPERTY_HINT_PLACEHOLDER_TEXT, "ai/*.json, tables/*.csv"],
}

var _stage: DirAccess


func _get_name() -> String:
	return _CATEGORY


# All of them, since those that can't work have to be told so.
func _supports_platform(_platform: EditorExportPlatform) -> bool:
	return true


func _get_export_options(_platform: EditorExportPlatform) -> Array[Dictionary]:
	var options: Array[Dictionary] = []
	for option: String in _OPTIONS:
		var hint: Array = _OPTIONS[option]
		var about := {name = "pings/" + option, type = TYPE_STRING}
		about.merge({hint = hint[0], hint_string = hint[1]})
		options.append({option = about, default_value = ""})
	return options


func _export_begin(features: PackedStringArray, _debug: bool, path: String, _flags: int) -> void:
	_stage = DirAccess.create_temp("pings")
	var answer := _bundle(_request(features, path))
	var platform := get_export_platform()
	if answer.has("problem"):
		var message := "The game would hear nothing: %s." % answer.problem.trim_suffix(".")
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_ERROR, _CATEGORY, message)
		# A plugin can't stop an export, and a message alone leaves the exit code at 0.
		# A file that can't be copied does fail it.
		add_shared_object("res://the Python that Pings could not bundle", [], "")
		return
	for warning: String in answer.warnings:
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_WARNING, _CATEGORY, warning)
	if answer.has("summary"):
		platform.add_message(EditorExportPlatform.EXPORT_MESSAGE_INFO, _CATEGORY, answer.summary)
	if answer.get("staged"):
		add_shared_object(answer.staged, [], "Contents/Resources")


func _export_end() -> void:
	_stage = null  # which deletes the folder


func _request(features: PackedStringArray, path: String) -> Dictionary:
	var preset := get_export_preset()
	var transport: Variant = "auto"
	if ProjectSettings.has_setting(_Connector.TRANSPORT_SETTING):
		transport = preset.get_project_setting(_Connector.TRANSPORT_SETTING)
	var request := {
		project = ProjectSettings.globalize_path("res://"),
		output = ProjectSettings.globalize_path(path),
		stage = _stage.get_current_dir(),
		system = get_export_platform().get_os_name(),
		features = features,
		excluded_files = preset.get_exclude_filter(),
		transport = transport,
	}
	for option: String in _OPTIONS:
		var value: Variant = get_option("pings/" + option)
		request[option] = value if value is String else ""
	return request


static func _bundle(request: Dictionary) -> Dictionary:
	var finder := _PythonFinder.new(_PROBE_SECONDS)
	var python := finder.find()
	if python.is_empty():
		var tried := "; ".join(finder.tried)
		return {problem = "found no Python to bundle. Tried %s. %s" % [tried, _Connector.advice()]}
	var entry := "main('%s')" % JSON.stringify(request).to_utf8_buffer().hex_encode()
	var arguments := _Boot.child_arguments("request", entry, "export")
	return _Probe.ask(python.executable, arguments, _BUNDLE_SECONDS)
