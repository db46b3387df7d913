@tool
extends Tree
## One ping: its source, cause, payload, pulses and responses.

## The row of the ping that caused it was activated.
signal cause_chosen(id: int)
## A pulse, or one of its deliveries, was selected. The listener is 0 for the pulse itself.
signal pulse_chosen(mark: _Ledger._Mark, listener: int)

const _Ledger := preload("ping_log.gd")
const _Palette := preload("../../debug/palette.gd")

const _ENDINGS: Array[String] = ["finished", "cancelled", "claimed", "merged", "lost its source"]
const _MOST_PULSES := 20
const _MOST_DELIVERIES := 50


func _init() -> void:
	hide_root = true
	item_selected.connect(_on_selected)
	item_activated.connect(_on_activated)


## Shows the ping's pulses up to a time, the latest first.
func show_ping(ledger: _Ledger, record: _Ledger._Record, time: float) -> void:
	clear()
	var root := create_item()
	if not record:
		_add(root, "Select a ping.")
		return
	var source := " from " + record.source if record.source else ""
	_add(root, "%s%s at %.3f s, in %s" % [record.title(), source, record.time, record.category])
	if record.cause:
		var cause: _Ledger._Record = ledger.records.get(record.cause)
		var item := _add(root, "Caused by " + (cause.title() if cause else "a forgotten ping"))
		item.set_metadata(0, record.cause)
		item.set_tooltip_text(0, "Double-click to go to it.")
	for field: String in record.payload:
		_add(root, "%s: %s" % [field, record.payload[field]])
	if record.end_time < INF:
		_add(root, "Ended at %.3f s: %s" % [record.end_time, _ENDINGS[record.ending]])
	var end := count_until(record, time)
	for index in range(end - 1, maxi(end - _MOST_PULSES, 0) - 1, -1):
		if record.marks[index].table:
			_add_pulse(root, record.marks[index])


## How many of the ping's marks there are up to a time.
static func count_until(record: _Ledger._Record, time: float) -> int:
	var probe := _Ledger._Mark.new()
	probe.time = time
	return record.marks.bsearch_custom(
		probe, func(a: _Ledger._Mark, b: _Ledger._Mark) -> bool: return a.time < b.time, false
	)


func _add_pulse(root: TreeItem, mark: _Ledger._Mark) -> void:
	var pulse := _add(root, "")
	pulse.set_metadata(0, [mark, 0])
	var count := 0
	for span in mark.spans:
		var rows: Dictionary = span[0]
		for row in range(span[1], mini(span[2], span[1] + _MOST_DELIVERIES - count)):
			var facts := [
				rows.listener_name[row],
				_Palette.OUTCOME_NAMES[rows.outcome[row]],
				rows.distance[row],
				rows.attenuation[row],
				rows.threshold[row],
				rows.responder[row],
			]
			var item := _add(
				pulse, "%s: %s, distance %.2f, attenuation %.2f (needs %.2f), %s" % facts
			)
			item.set_metadata(0, [mark, rows.listener[row]])
			item.set_icon(0, get_theme_icon(&"GuiSliderGrabber", &"EditorIcons"))
			item.set_icon_modulate(0, _Palette.of_outcome(rows.outcome[row]))
		count += span[2] - span[1]
	pulse.set_text(0, "Pulse at %.3f s, deliveries: %d" % [mark.time, count])


func _add(parent: TreeItem, text: String) -> TreeItem:
	var item := create_item(parent)
	item.set_text(0, text)
	return item


func _on_selected() -> void:
	var about: Variant = get_selected().get_metadata(0)
	if about is Array:
		pulse_chosen.emit(about[0], about[1])


func _on_activated() -> void:
	if get_selected().get_metadata(0) is int:
		cause_chosen.emit.call_deferred(get_selected().get_metadata(0))
