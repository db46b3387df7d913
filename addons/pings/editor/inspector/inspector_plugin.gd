@tool
extends EditorInspectorPlugin
## Puts the type picker above each list of ping types.

const _TypePicker := preload("type_picker.gd")


func _can_handle(object: Object) -> bool:
	return object is PingResponder or object is PingForwarder


func _parse_property(
	_object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if property == "ping_types":
		add_property_editor(property, _TypePicker.new(), false, "Pick Types")
	return false
