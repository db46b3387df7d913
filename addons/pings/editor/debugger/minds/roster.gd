@tool
extends VBoxContainer
## Lists the minds, each with its stage, for one to be chosen.

signal mind_chosen(id: int)

const _Constants := preload("../../../protocol/constants.gd")

const _MOST_LISTED := 200

var search := LineEdit.new()
var list := ItemList.new()
## Of all that there have been, by id.
var names: Dictionary[int, String] = {}
var chosen := 0

# Of the running game. In a run that is over, each is listed with the highest stage it reached.
var _is_live := false
var _present: Dictionary[int, bool] = {}
var _stages := {}
# Each has a rank and a name.
var _peaks := {}
var _namesakes: Dictionary[String, int] = {}
var _is_stale := true


func _init() -> void:
	search.placeholder_text = "Find a guard or stage"
	search.clear_button_enabled = true
	search.text_changed.connect(_list.unbind(1))
	list.size_flags_vertical = Control.SIZE_EXPAND_FILL
	list.item_selected.connect(
		func(index: int) -> void: mind_chosen.emit(list.get_item_metadata(index))
	)
	add_child(search)
	add_child(list)


func clear() -> void:
	chosen = 0
	for each: Dictionary in [names, _present, _stages, _peaks, _namesakes]:
		each.clear()
	_is_stale = true


## The game will name all of its minds again.
func forget_who_is_present() -> void:
	_present.clear()


## Takes what a MindWatch has told, of the running game or else of a recording.
func take(news: Dictionary, is_of_now: bool) -> void:
	for id: int in news.came:
		if not names.has(id):
			names[id] = news.came[id]
			_namesakes[names[id]] = _namesakes.get(names[id], 0) + 1
		if is_of_now:
			_present[id] = true
	for id: int in news.peaks:
		if news.peaks[id][0] > _peaks.get(id, [0])[0]:
			_peaks[id] = news.peaks[id]
	if is_of_now:
		for id: int in news.gone:
			_present.erase(id)
		_stages = news.get("stages", _stages)
	_is_stale = _is_stale or news.came or news.gone or news.peaks or news.has("stages")


func refresh(is_live: bool) -> void:
	if _is_stale or is_live != _is_live:
		_is_live = is_live
		_list()


func title_of(id: int) -> String:
	var is_unique := _namesakes[names[id]] == 1
	return names[id] if is_unique else "%s #%d" % [names[id], id >> _Constants.INDEX_BITS]


func _list() -> void:
	_is_stale = false
	var ids := names.keys().filter(_matches)
	var left_out := maxi(ids.size() - _MOST_LISTED, 0)
	if left_out:
		ids = _most_telling(ids)
	ids.sort()
	# Not by the present stage, or they would move away under the pointer.
	ids = ids.filter(_comes_first) + ids.filter(func(id: int) -> bool: return not _comes_first(id))
	list.item_count = ids.size() + signi(left_out)
	list.deselect_all()
	for index in list.item_count:
		var is_note := index == ids.size()
		list.set_item_disabled(index, is_note)
		list.set_item_text(index, "And %d more" % left_out if is_note else _text_of(ids[index]))
		list.set_item_metadata(index, 0 if is_note else ids[index])
		if not is_note and ids[index] == chosen:
			list.select(index)


func _most_telling(ids: Array) -> Array:
	var kept: Dictionary[int, bool] = {}
	var aware: Dictionary = _stages if _is_live else _peaks
	for group: Dictionary in [{chosen: true}, aware, _present, names]:
		for id: int in ids:
			if kept.size() < _MOST_LISTED and group.has(id):
				kept[id] = true
	return kept.keys()


func _comes_first(id: int) -> bool:
	return _present.has(id) if _is_live else _peaks.has(id)


func _matches(id: int) -> bool:
	return search.text.is_empty() or _text_of(id).containsn(search.text)


func _text_of(id: int) -> String:
	var state: String = _stages.get(id, "") if _present.has(id) else "gone"
	if not _is_live:
		state = "up to " + _peaks[id][1] if _peaks.has(id) else ""
	return "%s: %s" % [title_of(id), state] if state else title_of(id)
