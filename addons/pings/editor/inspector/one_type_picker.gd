@tool
extends "type_picker.gd"
## The same menu, for a property that holds one type.


func _init() -> void:
	super()
	button.get_popup().hide_on_checkable_item_selection = true


func _listed() -> Array[Script]:
	var type: Script = get_edited_object().get(get_edited_property())
	return Array([type] if type else [], TYPE_OBJECT, &"Script", null)


func _on_pressed(index: int) -> void:
	emit_changed(get_edited_property(), button.get_popup().get_item_metadata(index))
