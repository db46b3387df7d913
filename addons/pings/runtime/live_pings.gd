@tool
extends RefCounted
## The live pings, and the news of them that the core has yet to hear.

enum Where {
	AT_SOURCE,  ## Or, if the source has no place, at the ping's own position.
	AT_POINT_3D,
	AT_POINT_2D,
	NOWHERE,
}

const _Admission := preload("admission.gd")
const _Anchors := preload("anchors.gd")
const _Checks := preload("checks.gd")
const _Clock := preload("clock.gd")
const _PingTypes := preload("ping_types.gd")
const _Places := preload("places.gd")
const _Refusals := preload("refusals.gd")
const _Registry := preload("registry.gd")
const _Wire := preload("../bridge/wire.gd")

# The id of a ping that was emitted on another thread and waits for the step to take it in.
const _FROM_THREAD := -1

## By id, oldest first.
var by_id: Dictionary[int, Ping] = {}
## The id and the echo of the ping whose responders are running, or zeros.
var cause_id := 0
var cause_echo := 0
var limit: int

var _types: _PingTypes
var _anchors: _Anchors
var _admission: _Admission
var _refusals: _Refusals
var _serial := 0
var _slot_count := 0
var _free_slots: Array[int] = []
var _ended_slots: Array[int] = []

# Most pings differ only in these six columns, which are filled as the pings come.
var _ids := PackedInt64Array()
var _type_ids := PackedInt64Array()
var _sources := PackedInt64Array()
var _spaces := PackedInt64Array()
var _positions := PackedVector3Array()
var _radii := PackedFloat32Array()
var _detailed: Array[Dictionary] = []
var _reshaped: Dictionary[int, Ping] = {}
var _cancelled := PackedInt64Array()

var _from_threads: Dictionary[Ping, Where] = {}
var _threads_lock := Mutex.new()


func _init(types: _PingTypes, anchors: _Anchors, clock: _Clock, most: int) -> void:
	_types = types
	_anchors = anchors
	_admission = _Admission.new(self, clock)
	_refusals = _Refusals.new(types)
	limit = most


## The ping itself, or a copy if it is a preset. Null, after an error, if it can't be emitted.
func prepare(ping: Ping) -> Ping:
	if ping == null:
		_Checks.fail("ping must be a Ping, not null.")
		return null
	if ping._id:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("ping %s is still live; emit a new one, or cancel it first." % type)
		return null
	if ping.resource_path.is_empty() and not ping.resource_local_to_scene:
		return ping
	return _types.copy(ping)


func emit(given: Ping, source: Object, where: Where, point := Vector3.ZERO) -> Ping:
	var ping := prepare(given)
	if ping == null:
		return null
	if not Thread.is_main_thread():
		return _emit_from_thread(ping, source, where, point)
	if by_id.size() >= limit:
		_refusals.refuse(ping, _echo_of(ping), by_id, limit)
		return null
	if where == Where.AT_SOURCE:
		if not _place_at(source, ping):
			return null
	elif where != Where.NOWHERE:
		ping.position = point
	_queue(ping, source, where)
	return ping


## Makes a ping live for a send, and returns its row of Emit.
func begin_send(ping: Ping, source: Object) -> Dictionary:
	_begin(ping, source, Where.NOWHERE)
	ping._admission = _Admission.new(self, _admission.clock)
	ping._admission.ticks -= roundi(ping.delay * _Clock.TICKS_PER_SECOND)  # It starts now.
	return row_of(ping, source, 0)


func row_of(ping: Ping, source: Object, space: int) -> Dictionary:
	return {
		id = ping._id,
		type = _types.id_of(ping.get_script()),
		source = _anchors.anchor_of(source).id if source else 0,
		space = space,
		placed = ping._placed,
		position = ping.position,
		radius = _Checks.as_radius(ping.radius),
		falloff = ping.falloff,
		delay = ping.delay,
		duration = ping.duration,
		interval = ping.interval,
		follows_source = ping.follows_source,
		category = ping.category,
		priority = ping.priority,
		merges = ping.merges,
		cause = cause_id,
		echo = ping._echo,
	}


func reshaped(ping: Ping) -> void:
	_threads_lock.lock()
	if ping._id > 0:
		_reshaped[ping._id] = ping
	_threads_lock.unlock()


## Moves a ping to where the core has already put it.
func follow(id: int, position: Vector3) -> void:
	by_id[id].position = position
	_reshaped.erase(id)


func matching(type: Script, source: Object) -> Array[Ping]:
	_threads_lock.lock()
	var pings := by_id.values() + _from_threads.keys()
	_threads_lock.unlock()
	var source_id := source.get_instance_id() if source else 0
	var found: Array[Ping] = []
	for ping: Ping in pings:
		if (
			(not source or ping._source_id == source_id)
			and (not type or is_instance_of(ping, type))
		):
			found.append(ping)
	return found


func cancel(ping: Ping) -> void:
	if ping._id == _FROM_THREAD:
		_threads_lock.lock()
		_from_threads.erase(ping)
		_threads_lock.unlock()
		ping._id = 0
		ping.ended.emit()
	elif ping._id:
		_cancelled.append(ping._id)
		end(ping)


## For a ping that the core has ended, or will on hearing of it.
func end(ping: Ping) -> void:
	by_id.erase(ping._id)
	_ended_slots.append(ping._id & _Registry.SLOT_MASK)
	ping._id = 0
	ping.ended.emit()


func take_in_threads() -> void:
	_threads_lock.lock()
	var waiting := _from_threads
	if not waiting.is_empty():
		_from_threads = {}
	_threads_lock.unlock()
	for ping in waiting:
		var source := ping.source
		ping._id = 0
		if waiting[ping] != Where.AT_SOURCE or _place_at(source, ping):
			var source_id := ping._source_id
			_queue(ping, source, waiting[ping])
			if source_id and not source:
				_outlive_source(ping, waiting[ping])
		else:
			ping.ended.emit()


func flush(wire: _Wire, may_recycle: bool) -> void:
	if not _ids.is_empty():
		_flush_plain(wire)
	if not _detailed.is_empty():
		wire.queue("Emit", _Wire.to_columns(_detailed))
		_detailed = []
	if not _reshaped.is_empty():
		_flush_reshaped(wire)
	if not _cancelled.is_empty():
		wire.queue("Cancel", {id = _cancelled})
		_cancelled = PackedInt64Array()
	_refusals.flush(wire)
	if may_recycle:
		_free_slots.append_array(_ended_slots)
		_ended_slots.clear()


## The step at this time has admitted everything that was flushed.
func admitted(ticks: int) -> void:
	_admission.ticks = ticks
	_admission = _Admission.new(self, _admission.clock)


## Ends every ping without a signal, as the game quits.
func close() -> void:
	for ping in matching(null, null):
		ping._id = 0
	by_id.clear()
	_from_threads.clear()
	_reshaped.clear()


func _place_at(source: Object, ping: Ping) -> bool:
	if not _Places.has_place(source):
		return true
	var node: Node = source
	if not node.is_inside_tree():
		return _Checks.fail("source %s is not in the tree, so it has no place." % node.name)
	var position := _Places.position_of(node)
	if not position.is_finite():
		return _Checks.point("the position of source %s" % node.name, position)
	ping.position = position
	return true


func _begin(ping: Ping, source: Object, where: Where) -> void:
	var slot := _slot_count
	if _free_slots.is_empty():
		_slot_count += 1
	else:
		slot = _free_slots.pop_back()
	_serial += 1
	ping._id = _serial << _Registry.SLOT_BITS | slot
	ping._source_id = source.get_instance_id() if source else 0
	ping._placed = where != Where.NOWHERE
	ping._echo = _echo_of(ping) if cause_id else 0
	ping._admission = _admission
	ping._log = null
	by_id[ping._id] = ping


func _queue(ping: Ping, source: Object, where: Where) -> void:
	_begin(ping, source, where)
	var is_2d := where == Where.AT_POINT_2D or where == Where.AT_SOURCE and source is CanvasItem
	var space := _Places.space_of(source, is_2d)
	if ping._has_options or cause_id or where == Where.NOWHERE:
		_detailed.append(row_of(ping, source, space))
		return
	_ids.append(ping._id)
	_type_ids.append(_types.id_of(ping.get_script()))
	_sources.append(_anchors.anchor_of(source).id if source else 0)
	_spaces.append(space)
	_positions.append(ping.position)
	_radii.append(ping.radius)


func _emit_from_thread(ping: Ping, source: Object, where: Where, point: Vector3) -> Ping:
	_threads_lock.lock()
	var has_room := by_id.size() + _from_threads.size() < limit
	if has_room:
		if where in [Where.AT_POINT_3D, Where.AT_POINT_2D]:
			ping.position = point
		ping._id = _FROM_THREAD
		ping._source_id = source.get_instance_id() if source else 0
		ping._admission = _admission
		ping._log = null
		_from_threads[ping] = where if _Places.has_place(source) or where else Where.AT_POINT_3D
	else:
		_refusals.refuse.call_deferred(ping, 0, by_id, limit)
	_threads_lock.unlock()
	return ping if has_room else null


# The source of a ping from another thread was freed before the step could look at it.
func _outlive_source(ping: Ping, where: Where) -> void:
	if where == Where.AT_SOURCE:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("the source of %s was freed before its position was read; use emit_at." % type)
		cancel(ping)
	elif ping._has_options:
		_detailed[-1].source = -1  # An id that the core doesn't know counts as a freed source.


# A ping that waits before it answers is a heartbeat, not a runaway.
func _echo_of(ping: Ping) -> int:
	return 0 if not cause_id else 1 if ping.delay > 0.0 else cause_echo + 1


func _flush_plain(wire: _Wire) -> void:
	var columns := {id = _ids, type = _type_ids, source = _sources, space = _spaces}
	columns.position = _positions
	columns.radius = _radii
	wire.queue("Emit", columns)
	_ids = PackedInt64Array()
	_type_ids = PackedInt64Array()
	_sources = PackedInt64Array()
	_spaces = PackedInt64Array()
	_positions = PackedVector3Array()
	_radii = PackedFloat32Array()


func _flush_reshaped(wire: _Wire) -> void:
	var rows: Array[Dictionary] = []
	_threads_lock.lock()
	for id in _reshaped:
		var ping := _reshaped[id]
		rows.append({id = id, position = ping.position, radius = _Checks.as_radius(ping.radius)})
	_reshaped.clear()
	_threads_lock.unlock()
	wire.queue("ReshapePings", _Wire.to_columns(rows))
