@tool
extends RefCounted
## Godot only warns when it can't sign a Mac game, and ends with exit code 0. This fails the export.

const _FAILED := "The game is not signed, so a Mac may refuse it or its Python. Don't ship it: %s"
# Godot's own words. It says the second of any game with a library, and then signs it all the same.
const _CATEGORY := "Code Signing"
const _ROUTINE := (
	"'rcodesign' doesn't support signing applications" + " with embedded dynamic libraries."
)
const _COMMANDS: Array[String] = ["--export-release", "--export-debug"]


## Returns why signing failed, or an empty string. Messages before [param first] are older ones.
static func failure(platform: EditorExportPlatform, first: int) -> String:
	if platform.get_os_name() != "macOS":
		return ""
	var words := TranslationServer.get_or_add_domain(&"godot.editor")
	for index in range(first, platform.get_message_count()):
		var text := platform.get_message_text(index)
		var is_of_signing := platform.get_message_category(index) == words.translate(_CATEGORY)
		if is_of_signing and text != words.translate(_ROUTINE):
			return _FAILED % text
	return ""


## Deferred, since Godot sets its own exit code once the export has returned.
static func fail_the_command() -> void:
	if Array(OS.get_cmdline_args()).any(_COMMANDS.has):
		(Engine.get_main_loop() as SceneTree).quit.call_deferred(1)
