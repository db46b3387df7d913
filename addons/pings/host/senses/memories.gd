@tool
extends "../tables/registry.gd"
## The traces of all memories.

const _Clock := preload("../../protocol/clock.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Trace := preload("trace.gd")

## How many traces there are.
var count := 0

var _clock: _Clock
# By the instance id of a memory, and then by that of a source.
var _by_memory: Dictionary[int, Dictionary] = {}
# The Perceive and ReviseTraces commands that wait, in order, each with its columns.
var _commands: Array[Array] = []
# The last of those.
var _command := ""
var _columns: Dictionary


func _init(clock: _Clock) -> void:
	super("Traces")
	_clock = clock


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
	var trace: _Trace = traces_of(memory).get(source_id)
	if not trace:
		trace = add_trace(memory, source_id)
	if _LivePings.is_placed(ping):
		trace.shown.position = locality.origin
	trace.shown.strength = locality.attenuation
	trace.sensed_at = _clock.ticks
	if _command != "Perceive":
		_begin("Perceive", {id = PackedInt64Array(), attenuation = PackedFloat64Array()})
	_columns.id.append(trace.id)
	_columns.attenuation.append(locality.attenuation)


## Takes a row of ReviseTraces.
func revise(id: int, awareness: float, is_noticed: int) -> void:
	if _command != "ReviseTraces":
		_begin("ReviseTraces", {id = [], awareness = [], is_noticed = []})
	_columns.id.append(id)
	_columns.awareness.append(awareness)
	_columns.is_noticed.append(is_noticed)


## Empties one memory, which is then owed no signal either.
func clear(memory: Node) -> void:
	traces_of(memory).values().map(_drop)
	_by_memory.erase(memory.get_instance_id())


func flush(wire: _Wire, may_recycle: bool) -> void:
	super(wire, may_recycle)
	for command in _commands:
		wire.queue(command[0], command[1])
	_commands.clear()
	_command = ""


func close() -> void:
	by_age().map(_drop)
	super()


## Brings every memory up to date, then fires their signals.
func recollect(wire: _Wire) -> void:
	flush(wire, false)
	var rows: Variant = wire.ask("Recollect")
	if rows == null:
		return
	var ids: PackedInt64Array = rows.id
	var awareness: PackedFloat64Array = rows.awareness
	var noticed: PackedByteArray = rows.noticed
	var lapsed: PackedByteArray = rows.lapsed
	var signals: Array[Array] = []
	for at in ids.size():
		var trace: _Trace = entries[ids[at] & _Constants.INDEX_MASK]
		trace.awareness = awareness[at]
		if noticed[at]:
			trace.is_noticed = true
			signals.append(_signal(trace.memory.noticed, trace))
		if lapsed[at]:
			_forget(trace, signals)
	announce(signals)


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


func _forget(trace: _Trace, signals: Array[Array]) -> void:
	if trace.is_noticed:
		signals.append(_signal(trace.memory.forgotten, trace))
	_drop(trace)


func _drop(trace: _Trace) -> void:
	unregister(trace)
	count -= 1
	trace.shown = null
	traces_of(trace.memory).erase(trace.source_id)


func _begin(command: String, columns: Dictionary) -> void:
	_command = command
	_columns = columns
	_commands.append([command, columns])
	is_due = true


func _signal(which: Signal, trace: _Trace) -> Array:
	return [which, trace.shown, traces_of(trace.memory)]
