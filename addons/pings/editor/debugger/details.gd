@tool
extends Tree
## One ping: its source, cause, payload, pulses and responses.

## The row of the ping that caused it was activated.
signal cause_chosen(id: int)
## A pulse, or one of its deliveries, was selected. The listener is 0 for the pulse itself.
signal pulse_chosen(event: _LogEvent, listener: int)

const _Constants := preload("../../protocol/constants.gd")
const _LogEvent := preload("log_event.gd")
const _LoggedPing := preload("logged_ping.gd")
const _Palette := preload("../../debug/palette.gd")
const _PingLog := preload("ping_log.gd")

const _MOST_PULSES := 20
const _MOST_DELIVERIES := 50


func _init() -> void:
	hide_root = true
	item_selected.connect(_on_selected)
	item_activated.connect(_on_activated)


## Shows the ping's pulses up to a time, the latest first.
func show_ping(ping_log: _PingLog, ping: _LoggedPing, time: float) -> void:
	clear()
	var root := create_item()
	if not ping:
		_add(root, "Select a ping.")
		return
	var source := " from " + ping.source if ping.source else ""
	_add(root, "%s%s at %.3f s, in %s" % [ping.title(), source, ping.time, ping.category])
	if ping.cause:
		var cause: _LoggedPing = ping_log.pings.get(ping.cause)
		var item := _add(root, "Caused by " + (cause.title() if cause else "a forgotten ping"))
		item.set_metadata(0, ping.cause)
		item.set_tooltip_text(0, "Double-click to go to it.")
	for field: String in ping.payload:
		_add(root, "%s: %s" % [field, ping.payload[field]])
	if ping.end_time < INF:
		var why: String = _Constants.Ending.find_key(ping.ending).to_lower()
		_add(
			root,
			"Ended at %.3f s: %s" % [ping.end_time, why.replace("orphaned", "lost its source")]
		)
	var last := ping.index_at(time)
	for index in range(last, maxi(last - _MOST_PULSES, -1), -1):
		if ping.events[index].table:
			_add_pulse(root, ping.events[index])


func _add_pulse(root: TreeItem, event: _LogEvent) -> void:
	var pulse := _add(root, "")
	pulse.set_metadata(0, [event, 0])
	var count := 0
	for span in event.spans:
		var rows: Dictionary = span[0]
		for row in range(span[1], mini(span[2], span[1] + _MOST_DELIVERIES - count)):
			var effect: String = rows.effect[row]
			var facts := [
				rows.listener_name[row],
				effect if effect else _Constants.OUTCOME_NAMES[rows.outcome[row]],
				rows.distance[row],
				rows.attenuation[row],
				rows.threshold[row],
				rows.responder[row],
			]
			var item := _add(
				pulse, "%s: %s, distance %.2f, attenuation %.2f (needs %.2f), %s" % facts
			)
			item.set_metadata(0, [event, rows.listener[row]])
			item.set_icon(0, get_theme_icon(&"GuiSliderGrabber", &"EditorIcons"))
			item.set_icon_modulate(0, _Palette.of_outcome(rows.outcome[row]))
		count += span[2] - span[1]
	pulse.set_text(0, "Pulse at %.3f s, deliveries: %d" % [event.time, count])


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
