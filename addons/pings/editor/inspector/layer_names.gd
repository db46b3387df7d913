@tool
extends EditorInspectorPlugin
## Shows the names that Project Settings give to ping layers, in place of their numbers.

const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Settings := preload("../../protocol/settings.gd")

# The hint of a ping's `layers` and a listener's `mask`. These show with a name or without.
const _NUMBERS := "1,2,3,4,5,6,7,8"
# What the inspector edits in place of several nodes, or of one in the running game.
const _STAND_INS: Array[String] = ["MultiNodeEdit", "EditorDebuggerRemoteObjects"]

var _flags := _named_flags()


func _init() -> void:
	ProjectSettings.settings_changed.connect(_on_settings_changed)


func _can_handle(object: Object) -> bool:
	var is_listener := object is Node and _Kinds.is_listener(object)
	return _flags != "" and (is_listener or object is Ping or object.get_class() in _STAND_INS)


func _parse_property(
	object: Object,
	type: Variant.Type,
	property: String,
	hint: PropertyHint,
	hint_text: String,
	usage: int,
	wide: bool
) -> bool:
	if hint_text != _NUMBERS or property.get_file() not in ["layers", "mask"]:
		return false
	var editor := EditorInspector.instantiate_property_editor(
		object, type, property, hint, _flags, usage, wide
	)
	for boxes in editor.find_children("*", "VBoxContainer", false, false):
		editor.set_bottom_editor(boxes)  # Beside the property's name, theirs would be cut short.
	add_property_editor(property, editor)
	return true


func _on_settings_changed() -> void:
	var before := _flags
	_flags = _named_flags()
	var edited := EditorInterface.get_inspector().get_edited_object()
	if edited and _flags != before:
		edited.notify_property_list_changed()


# Empty if no layer has a name.
static func _named_flags() -> String:
	var names := _Settings.layer_names()
	var always_shown := _NUMBERS.get_slice_count(",")
	var flags := PackedStringArray()
	for bit: int in maxi(names.size(), always_shown) if names else 0:
		var given: String = names[bit] if bit < names.size() else ""
		if given or bit < always_shown:
			# A hint has no way to escape these two, so their look-alikes stand in.
			given = given.replace(",", "\u201a").replace(":", "\u02d0")
			flags.append("%s:%d" % [("%d  %s" % [bit + 1, given]).strip_edges(), 1 << bit])
	return ",".join(flags)
