@tool
extends "../tables/registry.gd"
## The traces of all memories.

const _Clock := preload("../../protocol/clock.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Trace := preload("trace.gd")

## How many traces there are.
var count := 0
## The ticks of the last step whose table has run.
var recollected_at := 0

var _clock: _Clock
# The core has no news of any trace before these ticks.
var _recollects_at := 0
# By the instance id of a memory, and then by that of a source.
var _by_memory: Dictionary[int, Dictionary] = {}
# The Perceive and ReviseTraces commands that wait, in order, each with its columns.
var _commands: Array[Array] = []
# The columns of a Perceive that comes after those.
var _fed := PackedInt64Array()
var _attenuations := PackedFloat64Array()


func _init(clock: _Clock) -> void:
	super("Traces")
	_clock = clock
	can_wait = true


## A memory's traces, by the instance ids of their sources.
func traces_of(memory: Node) -> Dictionary:
	return _by_memory.get(memory.get_instance_id(), {})


func add_trace(memory: Node, source_id: int) -> _Trace:
	var trace := _Trace.new()
	trace.memory = memory
	trace.source_id = source_id
	trace.clock = _clock
	_by_memory.get_or_add(memory.get_instance_id(), {})[source_id] = trace
	register(trace)
	count += 1
	return trace


func perceive(memory: Node, ping: Ping, locality: PingLocality) -> void:
	var source_id := _LivePings.source_id_of(ping)
	var traces: Variant = _by_memory.get(memory.get_instance_id())
	var trace: _Trace = traces.get(source_id) if traces else null
	if not trace:
		trace = add_trace(memory, source_id)
	if _LivePings.is_placed(ping):
		trace.position = locality.origin
	trace.strength = locality.attenuation
	trace.sensed_at = _clock.ticks
	_fed.append(trace.id)
	_attenuations.append(locality.attenuation)


## Takes a row of ReviseTraces.
func revise(id: int, awareness: float, is_noticed: int) -> void:
	_close_percepts()
	if _commands.is_empty() or _commands[-1][0] != "ReviseTraces":
		_commands.append(["ReviseTraces", {id = [], awareness = [], is_noticed = []}])
	var columns: Dictionary = _commands[-1][1]
	columns.id.append(id)
	columns.awareness.append(awareness)
	columns.is_noticed.append(is_noticed)
	tell_soon()


## Pulses and revisions that come between steps must reach the core before its clock moves on.
func tell_soon() -> void:
	if _fed or _commands:
		is_due = true
		fell_due.emit(false)


## Empties one memory, which is then owed no signal either.
func clear(memory: Node) -> void:
	traces_of(memory).values().map(_drop)
	_by_memory.erase(memory.get_instance_id())


func flush(wire: _Wire, may_recycle: bool) -> void:
	_close_percepts()
	if _changed or _commands:
		_recollects_at = 0
	super(wire, may_recycle)
	for command in _commands:
		wire.queue(command[0], command[1])
	_commands.clear()


func close() -> void:
	by_age().map(_drop)
	super()


## Brings every memory up to date, then fires their signals.
func recollect(wire: _Wire) -> void:
	if _clock.ticks < _recollects_at and not (_fed or _commands or _changed):
		recollected_at = _clock.ticks
		return
	flush(wire, true)
	var news: Variant = wire.ask("Recollect")
	if news == null:
		return
	recollected_at = _clock.ticks
	_recollects_at = news.next_lapse
	var ids: PackedInt64Array = news.id
	var peak: PackedFloat64Array = news.peak
	var peaked_at: PackedInt64Array = news.peaked_at
	var decay: PackedFloat64Array = news.decay
	for row in ids.size():
		var trace: _Trace = entries[ids[row] & _Constants.INDEX_MASK]
		trace.peak = peak[row]
		trace.peaked_at = peaked_at[row]
		trace.decay = decay[row]
	if news.events:
		_notice_and_forget(news.events)


## Empties every memory, and returns the signals that [method announce] then owes the game.
func drop_all() -> Array[Array]:
	var signals: Array[Array] = []
	by_age().map(_forget.bind(signals))
	return signals


## The signals that tell the game of the traces that are noticed already.
func noticings() -> Array[Array]:
	var signals: Array[Array] = []
	for trace in by_age():
		if trace.is_noticed:
			signals.append(_signal(trace.memory.noticed, trace))
	return signals


func announce(signals: Array[Array]) -> void:
	for each in signals:
		# An earlier callback may have cleared or freed the memory.
		if is_same(_by_memory.get(each[0].get_object_id()), each[2]):
			each[0].emit(each[1])


func by_age() -> Array[_Trace]:
	var by_id: Dictionary[int, _Trace] = {}
	for trace: _Trace in registered():
		by_id[trace.id] = trace
	by_id.sort()
	return by_id.values()


func _notice_and_forget(events: Array) -> void:
	var signals: Array[Array] = []
	for event: Array in events:
		var trace: _Trace = entries[event[0] & _Constants.INDEX_MASK]
		if event[1]:
			_forget(trace, signals)
		else:
			trace.is_noticed = true
			signals.append(_signal(trace.memory.noticed, trace))
	announce(signals)


func _forget(trace: _Trace, signals: Array[Array]) -> void:
	if trace.is_noticed:
		signals.append(_signal(trace.memory.forgotten, trace))
	_drop(trace)


func _drop(trace: _Trace) -> void:
	unregister(trace)
	count -= 1
	trace.hold(trace.awareness())
	trace.shown = null
	traces_of(trace.memory).erase(trace.source_id)


func _close_percepts() -> void:
	if _fed:
		_commands.append(["Perceive", {id = _fed, attenuation = _attenuations}])
		_fed = PackedInt64Array()
		_attenuations = PackedFloat64Array()


func _signal(which: Signal, trace: _Trace) -> Array:
	return [which, trace.shown, traces_of(trace.memory)]
