@tool
extends FoldableContainer
## Lists every listener of the preview, also those whose labels are out of view or have no room.

const _Preview := preload("../gizmos/preview.gd")
const _Verdicts := preload("../gizmos/verdicts.gd")

const _HEIGHT := 170.0
const _HINT := "Select one for the whole reason. Double-click to go to it."

var list := ItemList.new()
var sentence := Label.new()

var _preview: _Preview
var _verdicts: _Verdicts
var _dim := EditorInterface.get_editor_theme().get_color(&"font_placeholder_color", &"Editor")


func _init(preview: _Preview) -> void:
	_preview = preview
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	list.custom_minimum_size.y = _HEIGHT * EditorInterface.get_editor_scale()
	list.item_selected.connect(_on_selected)
	list.item_activated.connect(_on_activated)
	sentence.autowrap_mode = TextServer.AUTOWRAP_WORD_SMART
	var parts := VBoxContainer.new()
	parts.add_child(list)
	parts.add_child(sentence)
	add_child(parts)
	preview.answered.connect(_begin_anew)
	_begin_anew()


func _begin_anew() -> void:
	_verdicts = _preview.verdicts
	visible = _verdicts != null
	list.clear()
	sentence.text = _HINT
	if _verdicts:
		title = _verdicts.summary
		_verdicts.grown.connect(_list_more)
		_list_more()


func _list_more() -> void:
	for row: Dictionary in _verdicts.rows.slice(list.item_count):
		var index := list.add_item(_Verdicts.text_of(row))
		if row.is_bystander:
			list.set_item_custom_fg_color(index, _dim)


func _on_selected(index: int) -> void:
	var row := _verdicts.rows[index]
	sentence.text = row.sentence if row.sentence else "%s gets it at %s." % [row.name, row.words]


func _on_activated(index: int) -> void:
	var node: Variant = _verdicts.rows[index].node
	if is_instance_valid(node):
		var root := EditorInterface.get_edited_scene_root()
		# What is inside an instanced scene can't be edited from here.
		while node != root and not (node.owner and _is_editable(node.owner, root)):
			node = node.get_parent()
		EditorInterface.edit_node.call_deferred(node)


static func _is_editable(scene: Node, root: Node) -> bool:
	return scene == root or root.is_editable_instance(scene)
