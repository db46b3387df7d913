@tool
extends RefCounted
## The marks of a ledger that pass the tab's filters, in the order of their times.

const _Ledger := preload("ping_log.gd")

const _MOST_LOOKED_AT := 5000

var marks: Array[_Ledger._Mark] = []
var times := PackedFloat64Array()
## By category and then by type: the times of the marks.
var lanes: Dictionary[String, Dictionary] = {}
## The types and categories of all marks, whether they pass or not.
var types: Dictionary[String, bool] = {}
var categories: Dictionary[String, bool] = {}

var _ledger: _Ledger
var _search := ""
var _category := ""
var _type := ""
var _filtering := 1
# The oldest last.
var _unsifted: Array[_Ledger._Mark] = []


func _init(ledger: _Ledger) -> void:
	_ledger = ledger
	ledger.marked.connect(_offer)
	ledger.trimmed.connect(_trim)


## An empty text lets everything pass.
func filter(search: String, category: String, type: String) -> void:
	_search = search
	_category = category
	_type = type
	marks = []
	times.clear()
	lanes.clear()
	_filtering += 1
	_unsifted = _ledger.marks.duplicate()
	_unsifted.reverse()


func is_sifting() -> bool:
	return not _unsifted.is_empty()


## Goes on with the last [method filter], which is too much work for one frame in a long run.
func sift_some() -> void:
	for _mark in mini(_unsifted.size(), _MOST_LOOKED_AT):
		var mark: _Ledger._Mark = _unsifted.pop_back()
		if _ledger.records.has(mark.ping):
			_offer(mark)


## For the latest pings up to a time, newest first: the last mark of each.
func latest(time: float, since: float, most: int) -> Array[_Ledger._Mark]:
	var found: Dictionary[int, _Ledger._Mark] = {}
	var end := times.bsearch(time, false)
	for index in range(end - 1, maxi(times.bsearch(since), end - _MOST_LOOKED_AT) - 1, -1):
		found.get_or_add(marks[index].ping, marks[index])
		if found.size() == most:
			break
	return found.values()


func _offer(mark: _Ledger._Mark) -> void:
	if mark.passed == _filtering:
		return
	var record := _ledger.records[mark.ping]
	types[record.type] = true
	categories[record.category] = true
	if _category and record.category != _category or _type and record.type != _type:
		return
	if _search and not _mentions(record, mark):
		return
	mark.passed = _filtering
	# A mark that passes by its deliveries may come after later ones.
	var index := times.bsearch(mark.time, false)
	marks.insert(index, mark)
	times.insert(index, mark.time)
	var lane: Dictionary = lanes.get_or_add(record.category, {})
	var own: PackedFloat64Array = lane.get_or_add(record.type, PackedFloat64Array())
	own.insert(own.bsearch(mark.time, false), mark.time)


func _mentions(record: _Ledger._Record, mark: _Ledger._Mark) -> bool:
	var words := [record.title(), record.source, record.category] + record.payload.values()
	for span in mark.spans:
		words.append_array(span[0].listener_name.slice(span[1], span[2]))
		words.append_array(span[0].responder.slice(span[1], span[2]))
	return "\n".join(words).containsn(_search)


func _trim() -> void:
	var start := _ledger.marks[0].time if _ledger.marks else INF
	while _unsifted and _unsifted[-1].time <= start:
		_unsifted.pop_back()
	# Of the marks at the very start, some are gone.
	var gone := times.bsearch(start, false)
	marks = marks.slice(gone)
	times = times.slice(gone)
	for lane: Dictionary in lanes.values():
		for type: String in lane:
			lane[type] = lane[type].slice(lane[type].bsearch(start, false))
