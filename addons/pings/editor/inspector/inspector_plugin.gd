@tool
extends EditorInspectorPlugin
## Puts the type picker above each property that holds ping types.

const _OneTypePicker := preload("one_type_picker.gd")
const _TypePicker := preload("type_picker.gd")


func _can_handle(object: Object) -> bool:
	return object is PingResponder or object is PingForwarder or _has_one_type(object)


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if property == "ping_types":
		add_property_editor(property, _TypePicker.new(), false, "Pick Types")
	elif property == "type" and _has_one_type(object):
		add_property_editor(property, _OneTypePicker.new(), false, "Pick Type")
	return false


func _has_one_type(object: Object) -> bool:
	return object is PingSense or object is PingReplication
