@tool
extends RefCounted
## The live pings, and what the core has yet to hear of them.
##
## Ping can gain no member, so this script keeps its private state, and shows it to the others.

## A ping has been emitted or loaded, while [member announces] is on.
signal emitted(ping: Ping, is_old: bool)
## A ping is about to end by being cancelled, while [member announces] is on.
signal cancelling(id: int, ping: Ping)

enum Where {
	AT_SOURCE,  ## Or, if the source has no place, at the ping's own position.
	AT_POINT_3D,
	AT_POINT_2D,
	NOWHERE,
}

const _Admission := preload("../base/admission.gd")
const _Anchors := preload("../tables/anchors.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Constants := preload("../../protocol/constants.gd")
const _EmitColumns := preload("emit_columns.gd")
const _LiveTable := preload("live_table.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _ReportRows := preload("report_rows.gd")
const _ResponseLog := preload("response_log.gd")
const _SourceIndex := preload("source_index.gd")
const _ThreadPings := preload("thread_pings.gd")
const _Wire := preload("../../bridge/wire.gd")

# The id of a ping that waits in `from_threads`. Every other id is greater.
const _FROM_THREAD := 1
const _PLACE_MARKS := Ping._Mark.IS_2D | Ping._Mark.HAS_NO_PLACE

var table := _LiveTable.new()
var from_threads := _ThreadPings.new()
## The pings that the next flush tells the core of.
var emits: _EmitColumns
## The id of the ping whose responders are running, or zero.
var cause_id := 0
## Its one item counts the cancellations. The native delivery loop watches it through a pointer.
var cancellations := PackedInt64Array([0])
## Whether the next step has anything of pings to take in, or to tell the core.
var has_news := false
var announces := false
## While above zero, the fields that the game has added to its pings go to the core's history.
var describers := 0
## How many loads and resets there have been.
var restores := 0
## The last of them replaces this machine's own pings up to this serial of [member table].
var replaced_serial := 0
## What the pings that wait for the next step share.
var admission: _Admission

# By index: the id of the last ping there that a responder emitted, and its `echo_of`.
var _echoes: Dictionary[int, PackedInt64Array] = {}
var _reshaped: Dictionary[int, Ping] = {}
var _is_following := false
var _reports: _ReportRows
var _cancelled := PackedInt64Array()
# Null until a game asks for a source's pings.
var _by_source: _SourceIndex


func _init(types: _PingTypes, anchors: _Anchors, clock: _Clock) -> void:
	emits = _EmitColumns.new(types, anchors)
	admission = _Admission.new(self, clock, _Admission.OPEN)
	_reports = _ReportRows.new(anchors)


## Zero until its first emit, and negated once it has ended.
static func id_of(ping: Ping) -> int:
	return ping._id


## The instance id of its source, also once that is freed.
static func source_id_of(ping: Ping) -> int:
	return ping._source_id


static func set_source_id(ping: Ping, source_id: int) -> void:
	ping._source_id = source_id


static func is_2d(ping: Ping) -> bool:
	return ping._marks & Ping._Mark.IS_2D != 0


## False for a broadcast or a send.
static func is_placed(ping: Ping) -> bool:
	return ping._marks & Ping._Mark.HAS_NO_PLACE == 0


## Whether any of Ping's fields but the position and the radius has been set.
static func has_options(ping: Ping) -> bool:
	return ping._marks & ~_PLACE_MARKS != 0


static func place(ping: Ping, at: Vector3, in_2d: bool) -> void:
	ping.position = at
	ping._marks = ping._marks | Ping._Mark.IS_2D if in_2d else ping._marks & ~Ping._Mark.IS_2D


## Who has answered it. The log is made when it is first asked for.
static func log_of(ping: Ping) -> _ResponseLog:
	if not ping._log:
		ping._log = _ResponseLog.new()
	return ping._log


## The ticks of the step that admitted it; until one has, those of the step before.
static func admitted_at(ping: Ping) -> int:
	return ping._admission.ticks


func is_admitted(ping: Ping) -> bool:
	return ping._admission != admission


## Counts the ping as admitted at [param ticks], or with null as waiting for the next step.
func set_admitted_at(ping: Ping, ticks: Variant) -> void:
	ping._admission = admission if ticks == null else _Admission.new(self, admission.clock, ticks)


## The step at this time has admitted everything that was flushed.
func admitted(ticks: int) -> void:
	if admission.get_reference_count() > 1:  # A ping has it.
		admission.ticks = ticks
		admission = _Admission.new(self, admission.clock, _Admission.OPEN)


## Every ping becomes live here, once it is placed, and joins [param columns] if there are any.
## Its twin is in native/emit.c.
func begin(ping: Ping, source: Object, where: int, columns: _EmitColumns) -> void:
	var id := table.add(ping)
	ping._id = id
	ping._admission = admission
	has_news = true
	if columns:
		columns.add(ping, id, ping._marks & Ping._Mark.FIELDS)
	annotate(ping, source, where, columns)


## The rest of [method begin]. native/emit.c leaves it out for most pings.
func annotate(ping: Ping, source: Object, where: int, columns: _EmitColumns) -> void:
	var marks := ping._marks
	if marks & _PLACE_MARKS or where >= Where.AT_POINT_2D:
		marks = _mark_place(ping, where)
	ping._log = null
	ping._source_id = source.get_instance_id() if source else 0
	if _by_source:
		_by_source.note(ping._id, ping._source_id)
	if cause_id:
		_echoes[ping._id & _Constants.INDEX_MASK] = PackedInt64Array([ping._id, echo_of(ping)])
	if ping is PingReport:
		_reports.add(ping, ping._id)
	if not columns:
		return
	if source or marks & Ping._Mark.IS_2D:
		columns.put_source(source, marks & Ping._Mark.IS_2D != 0)
	if marks > Ping._Mark.FIELDS or cause_id:
		_put_marks(ping, columns)
	if describers:
		emits.describe(ping, ping._id)
	if announces and columns == emits:
		emitted.emit(ping, false)


## Makes a ping live without telling the core. [param ticks] is as for [method set_admitted_at].
func adopt(ping: Ping, source: Object, placed: bool, ticks: Variant) -> void:
	begin(ping, source, Where.AT_SOURCE if placed else Where.NOWHERE, null)
	set_admitted_at(ping, ticks)


## Makes a ping live for a send, and returns its columns.
func begin_send(ping: Ping, source: Object) -> Dictionary:
	var columns: _EmitColumns = emits.another()
	begin(ping, source, Where.NOWHERE, columns)
	set_admitted_at(ping, admission.clock.ticks - _Clock.to_ticks(ping.delay))
	return columns.take()


## Makes a placed ping look live while it waits in [member from_threads].
func begin_waiting(ping: Ping, source: Object, where: int) -> void:
	_mark_place(ping, where)
	ping._id = _FROM_THREAD
	ping._source_id = source.get_instance_id() if source else 0
	ping._admission = admission
	ping._log = null


static func is_waiting(ping: Ping) -> bool:
	return ping._id == _FROM_THREAD


## The columns of a ping as it is, for a question.
func columns_of(ping: Ping, source: Object) -> Dictionary:
	var columns: _EmitColumns = emits.another()
	columns.add(ping, ping._id, ping._marks & Ping._Mark.FIELDS)
	columns.put_source(source, is_2d(ping))
	_put_marks(ping, columns)
	return columns.take()


## How many emits in a row, each from a responder to the last, would lead to this one.
func echo_of(ping: Ping) -> int:
	if not cause_id:
		return 0
	var noted: Variant = _echoes.get(cause_id & _Constants.INDEX_MASK)
	# A ping that waits before it answers is a heartbeat, not a runaway.
	return noted[1] + 1 if noted and noted[0] == cause_id and ping.delay == 0.0 else 1


func reshaped(ping: Ping) -> void:
	if not Thread.is_main_thread():
		reshaped.call_deferred(ping)
	elif not _is_following and ping._id > _FROM_THREAD:
		_reshaped[ping._id] = ping
		has_news = true


## Moves pings to their sources, of which the core needs no telling.
func follow(ids: PackedInt64Array, positions: PackedVector3Array) -> void:
	_is_following = true
	for row in ids.size():
		var ping := table.find(ids[row])
		if ping and positions[row].is_finite():
			ping.position = positions[row]
	_is_following = false


## Gives live pings other sources.
func change_sources(sources: Dictionary[Ping, Node], wire: _Wire) -> void:
	flush(wire, false)
	_by_source = null
	var columns: _EmitColumns = emits.another()
	for ping in sources:
		ping._source_id = sources[ping].get_instance_id()
		columns.add(ping, ping._id)
		columns.put_source(sources[ping], is_2d(ping))
	wire.queue("ReshapePings", columns.take([&"type"]))


## Oldest first. A null stands for any.
func matching(type: Script, source: Object) -> Array[Ping]:
	var source_id := source.get_instance_id() if source else 0
	if source and not _by_source:
		_by_source = _SourceIndex.new(table, source_id_of)
	var pings := _by_source.pings_of(source_id) if source else table.pings()
	var found: Array[Ping] = []
	for ping: Ping in pings + from_threads.all():
		if source and ping._source_id != source_id:
			continue
		if not type or _PingTypes.inherits(ping.get_script(), type):
			found.append(ping)
	return found


## For a ping that the core has ended, or will on hearing of it. Does nothing unless it is live.
func end(id: int) -> void:
	var ping := table.find(id)
	if ping:
		table.remove(id)
		ping._id = -id
		ping.emit_signal(&"ended")


func cancel(ping: Ping) -> void:
	if ping._id == _FROM_THREAD:  # The core never hears of it.
		from_threads.erase(ping)
		ping._id = -_FROM_THREAD
		ping.ended.emit()
	elif ping._id > 0:
		cancellations[0] += 1
		if announces:
			cancelling.emit(ping._id, ping)
		_cancelled.append(ping._id)
		has_news = true
		end(ping._id)


## An `ended` handler may emit one of these pings afresh, and that emission is left alone.
func cancel_all(pings: Array[Ping]) -> void:
	var ids := pings.map(id_of)
	for index in pings.size():
		if pings[index]._id == ids[index]:
			cancel(pings[index])


func flush(wire: _Wire, may_recycle: bool) -> void:
	has_news = false
	if from_threads.waiting:  # Looked at second, since another thread may add one in between.
		has_news = true
	emits.flush(wire)
	if _reports.waiting:
		_reports.flush(wire)
	if not _reshaped.is_empty():
		var columns: _EmitColumns = emits.another()
		for id in _reshaped:
			columns.add(_reshaped[id], id)
		wire.queue("ReshapePings", columns.take([&"type", &"space"]))
		_reshaped.clear()
	if not _cancelled.is_empty():
		wire.queue("Cancel", {id = _cancelled})
		_cancelled = PackedInt64Array()
	if _by_source and _by_source.room < 0:
		_by_source = null
	if may_recycle:
		table.held = 0


## Ends every ping without a signal, as the game quits.
func close() -> void:
	for ping in matching(null, null):
		ping._id = -ping._id
	for id in table.ids():
		table.remove(id)
	from_threads.take()
	_reshaped.clear()


# Returns its marks.
static func _mark_place(ping: Ping, where: int) -> int:
	var marks := ping._marks & ~Ping._Mark.HAS_NO_PLACE
	if where == Where.NOWHERE:
		marks |= Ping._Mark.HAS_NO_PLACE
	elif where == Where.AT_POINT_2D:
		marks |= Ping._Mark.IS_2D
	elif where == Where.AT_POINT_3D:
		marks &= ~Ping._Mark.IS_2D
	ping._marks = marks
	return marks


func _put_marks(ping: Ping, columns: _EmitColumns) -> void:
	var marks := ping._marks
	if marks & Ping._Mark.HAS_ADDED_FIELD:
		columns.put_added_fields(ping)
	if marks & Ping._Mark.IS_2D:
		columns.put(&"is_2d", true)
	if marks & Ping._Mark.HAS_NO_PLACE:
		columns.put(&"placed", false)
	if cause_id:
		columns.put(&"cause", cause_id)
		columns.put(&"echo", echo_of(ping))
