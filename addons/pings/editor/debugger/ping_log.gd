@tool
extends RefCounted
## The pings that the tab knows of, from batches of the tables in pings_py/recordings/timeline.py.

## An event has been added, or has gained deliveries.
signal logged(event: _LogEvent)
## Events have been dropped.
signal trimmed

const _LogEvent := preload("log_event.gd")
const _LoggedPing := preload("logged_ping.gd")

## Events and deliveries together. Past this the oldest go.
const MOST_ROWS := 1_000_000
const MOST_EVENTS := 150_000

var pings: Dictionary[int, _LoggedPing] = {}
var events: Array[_LogEvent] = []
## Their names, by id.
var listeners: Dictionary[int, String] = {}
var time := 0.0
var ping_count := 0
var lost := 0
var has_dropped := false

var _rows := 0


func add(batch: Dictionary) -> void:
	# Loading a save sets the clock back, and a timeline can hold only one past.
	if batch.time < time:
		_drop_oldest(events.size())
	time = batch.time
	lost += batch.lost
	_add_listeners(batch.listeners)
	_add_events(batch.pings, batch.pulses)
	_add_deliveries(batch.deliveries)
	for row: int in batch.endings.ping.size():
		var ping: _LoggedPing = pings.get(batch.endings.ping[row])
		if ping:
			ping.end_time = batch.endings.time[row]
			ping.ending = batch.endings.why[row]
			if ping.events.is_empty():
				pings.erase(ping.id)
	if events.size() > MOST_EVENTS or _rows > MOST_ROWS:
		_drop_oldest(ceili(events.size() / 10.0))


func _add_listeners(rows: Dictionary) -> void:
	for row: int in rows.id.size():
		listeners[rows.id[row]] = rows.name[row]
		if listeners.size() > MOST_EVENTS:
			for oldest in listeners:
				listeners.erase(oldest)
				break


# The two tables are merged, since events are kept in the order of their times.
func _add_events(emits: Dictionary, pulses: Dictionary) -> void:
	var emit_times: PackedFloat64Array = emits.time
	var next := 0
	for row: int in pulses.ping.size():
		while next < emit_times.size() and emit_times[next] <= pulses.time[row]:
			_add_ping(emits, next)
			next += 1
		if pings.has(pulses.ping[row]):
			_add_event(pings[pulses.ping[row]], pulses, row, pulses.table[row])
	for row in range(next, emit_times.size()):
		_add_ping(emits, row)


func _add_ping(rows: Dictionary, row: int) -> void:
	var ping := _LoggedPing.new()
	for column: String in rows:
		ping.set(column, rows[column][row])
	pings[ping.id] = ping
	ping_count += 1
	_add_event(ping, rows, row, 0)


func _add_event(ping: _LoggedPing, rows: Dictionary, row: int, table: int) -> void:
	var event := _LogEvent.new()
	event.ping = ping.id
	event.time = rows.time[row]
	event.table = table
	event.position = rows.position[row]
	event.radius = rows.radius[row]
	ping.events.append(event)
	events.append(event)
	_rows += 1
	logged.emit(event)


func _add_deliveries(rows: Dictionary) -> void:
	var ids: PackedInt64Array = rows.ping
	var tables: PackedInt64Array = rows.table
	var start := 0
	for end in range(1, ids.size() + 1):
		if end == ids.size() or ids[end] != ids[start] or tables[end] != tables[start]:
			var own: Array = pings[ids[start]].events if pings.has(ids[start]) else []
			var index := own.size() - 1
			while index >= 0 and own[index].table != tables[start]:
				index -= 1
			if index >= 0:
				own[index].spans.append([rows, start, end])
				_rows += end - start
				logged.emit(own[index])
			start = end


func _drop_oldest(count: int) -> void:
	var dropped: Dictionary[int, int] = {}
	for index in count:
		dropped[events[index].ping] = dropped.get(events[index].ping, 0) + 1
		_rows -= 1
		for span in events[index].spans:
			_rows -= span[2] - span[1]
	for id in dropped:
		pings[id].events = pings[id].events.slice(dropped[id])
		if pings[id].events.is_empty() and pings[id].end_time < INF:
			pings.erase(id)
	events = events.slice(count)
	has_dropped = true
	trimmed.emit()
