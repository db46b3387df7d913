@tool
extends EditorExportPlugin
## Adds to each export the Python that [code]pings_py/export[/code] bundles, and missing scripts.

const _Boot := preload("../../bridge/boot.gd")
const _Connector := preload("../../bridge/connector.gd")
const _Dependencies := preload("../../host/base/dependencies.gd")
const _MacSigning := preload("mac_signing.gd")
const _Needs := preload("needs.gd")
const _Probe := preload("../../bridge/probe.gd")
const _PythonFinder := preload("../../bridge/python_finder.gd")
const _Selection := preload("selection.gd")
const _Settings := preload("../../protocol/settings.gd")

const _CATEGORY := "Pings"
const _PROBE_SECONDS := 60.0
const _BUNDLE_SECONDS := 900.0
## Each is a string option under [code]pings/[/code] in a preset, with its hint.
const _OPTIONS := {
	runtime_folder = [PROPERTY_HINT_GLOBAL_DIR, ""],
	numpy_wheel = [PROPERTY_HINT_GLOBAL_FILE, "*.whl"],
	extra_files = [PROPERTY_HINT_PLACEHOLDER_TEXT, "ai/*.json, tables/*.csv"],
}
## Setting this one makes Godot ask for the overrides again, which it never saves.
const _REFRESHING_OPTION := "runtime_folder"
## The preset's options under [code]codesign/[/code] that say how a Mac game is signed.
const _SIGNING: Array[String] = [
	"codesign", "identity", "custom_options", "entitlements/app_sandbox/enabled"
]
const _PHONES: Array[String] = ["Android", "iOS", "visionOS"]
const _NOT_ON_PHONES := (
	"Pings has no Python for %s, so it can't run there."
	+ " Export for another platform, or take Pings out of the game."
)
const _NO_FILE := "res://addons/pings/refused"
const _ADDED := "Added the ping types and what scripts need, which the preset doesn't select: %s."
const _PACK_ONLY := (
	"A pack holds no Python. Ship it with the pings_ folder of a full export,"
	+ " and export in full whenever a .py file changes."
)

# The export dialog can point get_export_preset() at another one while an export runs.
var _preset: EditorExportPreset
var _platform: EditorExportPlatform
# Whether this is "Export PCK/ZIP".
var _is_pack := false
var _first_message := 0
var _added: Dictionary[String, bool] = {}
var _stage: DirAccess
var _bundled := {}
var _refusal := ""
var _printed_errors := true


func _get_name() -> String:
	return _CATEGORY


# All of them, since those that can't work have to be told so.
func _supports_platform(_for: EditorExportPlatform) -> bool:
	return true


func _get_export_options(_for: EditorExportPlatform) -> Array[Dictionary]:
	var options: Array[Dictionary] = []
	for option: String in _OPTIONS:
		var hint: Array = _OPTIONS[option]
		var about := {name = "pings/" + option, type = TYPE_STRING}
		about.merge({hint = hint[0], hint_string = hint[1]})
		var refreshes := option == _REFRESHING_OPTION
		options.append({option = about, default_value = "", update_visibility = refreshes})
	return options


# This shows in the dialog, and when Godot stops for want of an SDK, before any export begins.
func _get_export_option_warning(platform: EditorExportPlatform, option: String) -> String:
	var is_told := option == "pings/" + _REFRESHING_OPTION and platform.get_os_name() in _PHONES
	return _NOT_ON_PHONES % platform.get_os_name() if is_told else ""


func _get_export_options_overrides(_for: EditorExportPlatform) -> Dictionary:
	if _refusal.is_empty() or get_export_preset() != _preset:
		return {}
	return {
		"custom_template/debug": _NO_FILE,
		"custom_template/release": _NO_FILE,
		"application/app_store_team_id": "",  # or iOS empties its folder before it fails
	}


func _export_begin(features: PackedStringArray, debug: bool, path: String, _flags: int) -> void:
	_preset = get_export_preset()
	_platform = get_export_platform()
	_first_message = _platform.get_message_count()
	# These zip a whole game only afterwards, or never, so a plugin never sees the archive's name.
	var zips_later := _platform.get_os_name() in ["Linux", "Windows", "Web"]
	var extension := path.get_extension().to_lower()
	_is_pack = extension == "pck" or (extension == "zip" and zips_later)
	var is_web := _platform.get_os_name() == "Web"  # whose Python is in the game's main pack
	if _is_pack and not is_web:
		_say(EditorExportPlatform.EXPORT_MESSAGE_WARNING, _PACK_ONLY)
		return
	if _is_an_extra_pack():
		return
	if _platform.get_os_name() in _PHONES:
		_refuse(_NOT_ON_PHONES % _platform.get_os_name())
		return
	_stage = DirAccess.create_temp("pings")
	_bundled = _ask("main", _request(features, debug, path))
	if _bundled.has("problem"):
		_refuse(_bundled.problem)
		return
	for warning: String in _bundled.warnings:
		_say(EditorExportPlatform.EXPORT_MESSAGE_WARNING, warning)
	_say(EditorExportPlatform.EXPORT_MESSAGE_INFO, _bundled.summary)


# Godot calls this as it starts on the files. What is added any earlier would stay for the next
# export, should this one fail before then.
func _begin_customize_resources(_for: EditorExportPlatform, _features: PackedStringArray) -> bool:
	if _refusal:
		add_shared_object(_NO_FILE, [], "")  # fails a Gradle build, which needs no template
	for file: String in _bundled.get("copies", {}):
		add_shared_object(file, [], _bundled.copies[file])
	for path: String in _bundled.get("packed", {}):
		add_file(path, FileAccess.get_file_as_bytes(_bundled.packed[path]), false)
	if not _is_an_extra_pack():
		_add_missing_files()
	return false


func _export_file(path: String, _type: String, _features: PackedStringArray) -> void:
	if _added.has(_Dependencies.path_of(path)):
		skip()


func _export_end() -> void:
	var unsigned := _MacSigning.failure(_platform, _first_message)
	if _refusal:
		_report_refusal()
	elif unsigned:
		_say(EditorExportPlatform.EXPORT_MESSAGE_ERROR, unsigned)
		_MacSigning.fail_the_command()
	elif _bundled.has("unsettled"):
		var answer := _ask("settle", _bundled.unsettled)
		if answer.has("problem"):
			_say(EditorExportPlatform.EXPORT_MESSAGE_WARNING, "Couldn't tidy up: " + answer.problem)
	_bundled = {}
	_added.clear()
	_preset = null
	_platform = null
	_stage = null  # which deletes the folder


# Such a pack is loaded into a game that has all that Pings needs.
func _is_an_extra_pack() -> bool:
	var main_scene: String = _preset.get_project_setting("application/run/main_scene")
	return _is_pack and not _Selection.new(_preset).has(_Dependencies.path_of(main_scene))


func _add_missing_files() -> void:
	var needs := _Needs.new(_Selection.new(_preset))
	var of_the_game := needs.of_the_game()
	for file: String in needs.of_the_addon() + of_the_game:
		_add(file)
	if of_the_game:
		_say(EditorExportPlatform.EXPORT_MESSAGE_INFO, _ADDED % ", ".join(of_the_game))


func _add(path: String) -> void:
	_added[path] = true
	var parts := [path]
	var import := ConfigFile.new()
	if import.load(path + ".import") == OK and import.has_section_key("deps", "dest_files"):
		parts = [path + ".import"] + Array(import.get_value("deps", "dest_files"))
	for part: String in parts:
		add_file(part, FileAccess.get_file_as_bytes(part), false)


# A plugin can't stop an export, and a message alone leaves the exit code at 0. But without its
# template Godot fails before it writes anything. Its own words for that would mislead.
func _refuse(problem: String) -> void:
	_set_refusal("The game would hear nothing: " + problem)
	_printed_errors = Engine.print_error_messages
	Engine.print_error_messages = false


func _report_refusal() -> void:
	Engine.print_error_messages = _printed_errors
	_platform.clear_messages()
	_say(EditorExportPlatform.EXPORT_MESSAGE_ERROR, _refusal.trim_suffix(".") + ".")
	_set_refusal("")


func _set_refusal(refusal: String) -> void:
	_refusal = refusal
	var option := "pings/" + _REFRESHING_OPTION
	_preset.set(option, _option(_REFRESHING_OPTION))


func _say(type: EditorExportPlatform.ExportMessageType, message: String) -> void:
	_platform.add_message(type, _CATEGORY, message)


func _option(option: String) -> String:
	var value: Variant = _preset.get("pings/" + option)
	return value if value is String else ""


func _request(features: PackedStringArray, debug: bool, path: String) -> Dictionary:
	var transport: Variant = "auto"
	if ProjectSettings.has_setting(_Settings.TRANSPORT):
		transport = _preset.get_project_setting(_Settings.TRANSPORT)
	var request := {
		project = ProjectSettings.globalize_path("res://"),
		output = ProjectSettings.globalize_path(path),
		stage = _stage.get_current_dir(),
		system = _platform.get_os_name(),
		features = features,
		template = _preset.get("custom_template/debug" if debug else "custom_template/release"),
		excluded_files = _preset.get_exclude_filter(),
		transport = transport,
		codesign = {},
	}
	for option in _SIGNING:
		request.codesign[option] = _preset.get("codesign/" + option)
	for option: String in _OPTIONS:
		request[option] = _option(option)
	return request


static func _ask(function: String, request: Dictionary) -> Dictionary:
	var finder := _PythonFinder.new(_PROBE_SECONDS)
	var python := finder.find()
	if python.is_empty():
		var tried := "; ".join(finder.tried)
		return {problem = "found no Python to bundle. Tried %s. %s" % [tried, _Connector.advice()]}
	var entry := "%s('%s')" % [function, JSON.stringify(request).to_utf8_buffer().hex_encode()]
	var arguments := _Boot.child_arguments("request", entry, "export")
	return _Probe.ask(python.executable, arguments, _BUNDLE_SECONDS)
