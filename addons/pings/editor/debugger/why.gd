@tool
extends VBoxContainer
## Lets a listener be chosen, and shows why it did or didn't get the chosen pulse.

signal listener_chosen(id: int)

const _Constants := preload("../../protocol/constants.gd")

const _MOST_LISTED := 200

var search := LineEdit.new()
var names := ItemList.new()
var answer := RichTextLabel.new()

var _listeners := {}


func _init() -> void:
	search.placeholder_text = "Why didn't he hear it? Find a listener"
	search.text_changed.connect(_list.unbind(1))
	names.item_selected.connect(
		func(index: int) -> void: listener_chosen.emit(names.get_item_metadata(index))
	)
	answer.selection_enabled = true
	add_child(search)
	for part: Control in [names, answer]:
		part.size_flags_vertical = Control.SIZE_EXPAND_FILL
		add_child(part)


## Takes their names, by id.
func show_listeners(listeners: Dictionary) -> void:
	_listeners = listeners
	answer.text = ""
	_list()


func _list() -> void:
	names.clear()
	for id: int in _listeners:
		var label := "%s #%d" % [_listeners[id], id >> _Constants.INDEX_BITS]
		if search.text.is_empty() or label.containsn(search.text):
			names.set_item_metadata(names.add_item(label), id)
			if names.item_count == _MOST_LISTED:
				return
