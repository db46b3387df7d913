@tool
extends "../tables/registry.gd"
## The traces of all memories.

const _Clock := preload("../../protocol/clock.gd")
const _State := preload("trace_state.gd")


class _Trace:
	extends "../tables/entry.gd"

	var memory: Node
	var shown := PingTrace.new()
	var state: _State

	func row() -> Dictionary:
		return {
			span = memory.span,
			gain = memory.gain,
			decay = memory.decay,
			threshold = memory.threshold
		}


var _clock: _Clock
var _count := 0
var _perceived := PackedInt64Array()
var _attenuations := PackedFloat64Array()
# The commands that came before those pulses, in order.
var _earlier: Array[Array] = []


func _init(clock: _Clock) -> void:
	super("Traces")
	_clock = clock


func is_empty() -> bool:
	return _count == 0


## The memory's trace of a source, which is made if it has none.
func trace_of(memory: Node, source_id: int) -> _Trace:
	var trace: _Trace = memory._traces.get(source_id)
	if not trace:
		trace = _Trace.new()
		trace.memory = memory
		trace.shown._source_id = source_id
		trace.shown._clock = _clock
		memory._traces[source_id] = trace
		register(trace)
		trace.state = _State.new(self)
		trace.state.id = trace.id
		trace.shown.set_meta(&"_state", trace.state)
		_count += 1
	return trace


func perceive(memory: Node, ping: Ping, locality: PingLocality) -> void:
	var trace := trace_of(memory, ping._source_id)
	if ping._is_placed():
		trace.shown.position = locality.origin
	trace.shown.strength = locality.attenuation
	trace.shown._sensed_at = _clock.ticks
	change_count += 1
	_perceived.append(trace.id)
	_attenuations.append(locality.attenuation)


## Takes a row of ReviseTraces.
func revise(id: int, awareness: float, is_noticed: int) -> void:
	change_count += 1
	_close_perceived()
	if _earlier.is_empty() or _earlier[-1][0] != "ReviseTraces":
		_earlier.append(["ReviseTraces", {id = [], awareness = [], is_noticed = []}])
	var columns: Dictionary = _earlier[-1][1]
	columns.id.append(id)
	columns.awareness.append(awareness)
	columns.is_noticed.append(is_noticed)


func drop(trace: _Trace) -> void:
	if trace.is_registered:
		unregister(trace)
		trace.state.id = 0
		_count -= 1
	trace.memory._traces.erase(trace.shown._source_id)


func has_news() -> bool:
	return super() or not (_perceived.is_empty() and _earlier.is_empty())


func flush(wire: _Wire) -> void:
	super(wire)
	_close_perceived()
	for command in _earlier:
		wire.queue(command[0], command[1])
	_earlier.clear()


## Brings every memory up to date, then fires their signals.
func recollect(wire: _Wire) -> void:
	flush(wire)
	var rows: Variant = wire.ask("Recollect")
	if rows == null:
		return
	var ids: PackedInt64Array = rows.id
	var awareness: PackedFloat64Array = rows.awareness
	var noticed: PackedByteArray = rows.noticed
	var lapsed: PackedByteArray = rows.lapsed
	var signals: Array[Array] = []
	for index in ids.size():
		var trace: _Trace = entries[ids[index] & INDEX_MASK]
		trace.state.awareness = awareness[index]
		if noticed[index]:
			trace.state.is_noticed = true
			signals.append(_signal(trace.memory.noticed, trace))
		if lapsed[index]:
			drop(trace)
			if trace.state.is_noticed:
				signals.append(_signal(trace.memory.forgotten, trace))
	announce(signals)


## Empties every memory, and returns the signals that [method announce] then owes the game.
func drop_all() -> Array[Array]:
	var signals: Array[Array] = []
	for trace in by_age():
		drop(trace)
		if trace.state.is_noticed:
			signals.append(_signal(trace.memory.forgotten, trace))
	return signals


## The signals that tell the game of the traces that are noticed already.
func noticings() -> Array[Array]:
	var signals: Array[Array] = []
	for trace in by_age():
		if trace.state.is_noticed:
			signals.append(_signal(trace.memory.noticed, trace))
	return signals


func announce(signals: Array[Array]) -> void:
	for each in signals:
		# An earlier callback may have cleared or freed the memory.
		if each[0].get_object() and each[0].get_object()._clearings == each[2]:
			each[0].emit(each[1])


func by_age() -> Array[_Trace]:
	var by_id: Dictionary[int, _Trace] = {}
	for trace: _Trace in entries:
		if trace and trace.is_registered:
			by_id[trace.id] = trace
	by_id.sort()
	return by_id.values()


func _close_perceived() -> void:
	if not _perceived.is_empty():
		_earlier.append(["Perceive", {id = _perceived, attenuation = _attenuations}])
		_perceived = PackedInt64Array()
		_attenuations = PackedFloat64Array()


static func _signal(which: Signal, trace: _Trace) -> Array:
	return [which, trace.shown, trace.memory._clearings]
