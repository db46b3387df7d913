@tool
extends EditorInspectorPlugin
## Puts the type picker above each property that holds ping types, and the preview's list
## below an emitter's or a visible body's.

const _Kinds := preload("../../host/tables/node_kinds.gd")
const _OneTypePicker := preload("one_type_picker.gd")
const _Preview := preload("../gizmos/preview.gd")
const _TypePicker := preload("type_picker.gd")
const _VerdictList := preload("verdict_list.gd")

var _preview: _Preview


func _init(preview: _Preview) -> void:
	_preview = preview


func _can_handle(object: Object) -> bool:
	var has_types := object is PingResponder or object is PingForwarder
	return has_types or _has_one_type(object) or _is_previewed(object)


func _parse_end(object: Object) -> void:
	if _is_previewed(object):
		add_custom_control(_VerdictList.new(_preview))


func _parse_property(
	object: Object,
	_type: Variant.Type,
	property: String,
	_hint: PropertyHint,
	_hint_text: String,
	_usage: int,
	_wide: bool
) -> bool:
	if property == "ping_types" and not _is_previewed(object):
		add_property_editor(property, _TypePicker.new(), false, "Pick Types")
	elif property == "type" and _has_one_type(object):
		add_property_editor(property, _OneTypePicker.new(), false, "Pick Type")
	return false


func _has_one_type(object: Object) -> bool:
	return object is PingSense or object is PingReplication


func _is_previewed(object: Object) -> bool:
	return object is Node and (_Kinds.is_placed_emitter(object) or _Kinds.is_visible_body(object))
