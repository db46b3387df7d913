@tool
extends RefCounted
## The pings that the tab knows of, from batches of the tables in pings_py/recordings/timeline.py.

## A mark has been added, or has gained deliveries.
signal marked(mark: _Mark)
## Marks have been dropped.
signal trimmed

const _Constants := preload("../../protocol/constants.gd")

## Marks and deliveries together. Past this the oldest go.
const MOST_ROWS := 1_000_000
const MOST_MARKS := 150_000


class _Record:
	var id: int
	var time: float
	var type: String
	var category: String
	var source: String
	var payload: Dictionary
	var cause: int
	var is_placed: bool
	var is_2d: bool
	var end_time := INF
	var ending := 0
	## Its emit, and then each pulse.
	var marks: Array[_Mark] = []

	func title() -> String:
		return "%s #%d" % [type, id >> _Constants.INDEX_BITS]


## An emit or a pulse. It names its ping by id, so that the two don't keep each other alive.
class _Mark:
	var ping: int
	var time: float
	## Zero for the emit.
	var table := 0
	var position: Vector3
	var radius: float
	## Its deliveries: each item has a batch's columns, and the first and the end of its rows.
	var spans: Array[Array] = []
	## The number of the sieve's filtering that it has passed.
	var passed := 0


var records: Dictionary[int, _Record] = {}
var marks: Array[_Mark] = []
## By id: the name, and the position or null.
var listeners: Dictionary[int, Array] = {}
var time := 0.0
var ping_count := 0
var lost := 0
var has_dropped := false

var _rows := 0


func add(batch: Dictionary) -> void:
	# Loading a save sets the clock back, and a timeline can hold only one past.
	if batch.time < time:
		_drop_oldest(marks.size())
	time = batch.time
	lost += batch.lost
	_add_listeners(batch.listeners)
	_add_marks(batch.pings, batch.pulses)
	_add_deliveries(batch.deliveries)
	for row: int in batch.endings.ping.size():
		var record: _Record = records.get(batch.endings.ping[row])
		if record:
			record.end_time = batch.endings.time[row]
			record.ending = batch.endings.why[row]
			if record.marks.is_empty():
				records.erase(record.id)
	if marks.size() > MOST_MARKS or _rows > MOST_ROWS:
		_drop_oldest(ceili(marks.size() / 10.0))


func _add_listeners(rows: Dictionary) -> void:
	for row: int in rows.id.size():
		listeners[rows.id[row]] = [rows.name[row], rows.position[row] if rows.placed[row] else null]
		if listeners.size() > MOST_MARKS:
			for oldest in listeners:
				listeners.erase(oldest)
				break


# The two tables are merged, since marks are kept in the order of their times.
func _add_marks(pings: Dictionary, pulses: Dictionary) -> void:
	var emit_times: PackedFloat64Array = pings.time
	var next := 0
	for row: int in pulses.ping.size():
		while next < emit_times.size() and emit_times[next] <= pulses.time[row]:
			_add_ping(pings, next)
			next += 1
		if records.has(pulses.ping[row]):
			_add_mark(records[pulses.ping[row]], pulses, row, pulses.table[row])
	for row in range(next, emit_times.size()):
		_add_ping(pings, row)


func _add_ping(rows: Dictionary, row: int) -> void:
	var record := _Record.new()
	record.id = rows.id[row]
	record.time = rows.time[row]
	record.type = rows.type[row]
	record.category = rows.category[row]
	record.source = rows.source[row]
	record.payload = rows.payload[row]
	record.cause = rows.cause[row]
	record.is_placed = rows.placed[row]
	record.is_2d = rows.is_2d[row]
	records[record.id] = record
	ping_count += 1
	_add_mark(record, rows, row, 0)


func _add_mark(record: _Record, rows: Dictionary, row: int, table: int) -> void:
	var mark := _Mark.new()
	mark.ping = record.id
	mark.time = rows.time[row]
	mark.table = table
	mark.position = rows.position[row]
	mark.radius = rows.radius[row]
	record.marks.append(mark)
	marks.append(mark)
	_rows += 1
	marked.emit(mark)


func _add_deliveries(rows: Dictionary) -> void:
	var pings: PackedInt64Array = rows.ping
	var tables: PackedInt64Array = rows.table
	var start := 0
	for end in range(1, pings.size() + 1):
		if end == pings.size() or pings[end] != pings[start] or tables[end] != tables[start]:
			var own: Array = records[pings[start]].marks if records.has(pings[start]) else []
			var index := own.size() - 1
			while index >= 0 and own[index].table != tables[start]:
				index -= 1
			if index >= 0:
				own[index].spans.append([rows, start, end])
				_rows += end - start
				marked.emit(own[index])
			start = end


func _drop_oldest(count: int) -> void:
	var dropped: Dictionary[int, int] = {}
	for index in count:
		dropped[marks[index].ping] = dropped.get(marks[index].ping, 0) + 1
		_rows -= 1
		for span in marks[index].spans:
			_rows -= span[2] - span[1]
	for id in dropped:
		records[id].marks = records[id].marks.slice(dropped[id])
		if records[id].marks.is_empty() and records[id].end_time < INF:
			records.erase(id)
	marks = marks.slice(count)
	has_dropped = true
	trimmed.emit()
