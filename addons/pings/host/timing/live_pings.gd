@tool
extends "ping_registry.gd"
## The live pings, from emit to end.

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

const _Admission := preload("admission.gd")
const _Anchors := preload("../tables/anchors.gd")
const _Clock := preload("../../protocol/clock.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Refusals := preload("refusals.gd")
const _ResponseLog := preload("response_log.gd")
const _SourceIndex := preload("source_index.gd")

# The id of a ping that was emitted on another thread and waits for the step to take it in.
# Every other id is greater.
const _FROM_THREAD := 1
# An id that the core doesn't know counts as a source that is gone.
const _FREED_SOURCE := -1

## The id and the marks of the ping whose responders are running, or zeros.
var cause_id := 0
var cause_marks := 0
var limit: int
var announces := false
## Its one item counts the cancellations. The native delivery loop watches it through a pointer.
var cancellations := PackedInt64Array([0])
## While above zero, the fields that the game has added to its pings go to the core's history.
var describers := 0
## How many loads and resets there have been.
var handovers := 0
## The last of them replaces this machine's own pings up to this [member serial].
var replaced_serial := 0

var _types: _PingTypes
var _anchors: _Anchors
var _admission: _Admission
var _refusals: _Refusals
var _by_source: _SourceIndex
var _last_type: Variant
var _last_type_id := 0
# Each with where it goes, and the instance id of the node whose place that is, or zero.
var _from_threads: Dictionary[Ping, Array] = {}
var _threads_lock := Mutex.new()


func _init(types: _PingTypes, anchors: _Anchors, clock: _Clock, most: int) -> void:
	_types = types
	_anchors = anchors
	_admission = _Admission.new(self, clock)
	_refusals = _Refusals.new(types)
	limit = most


## Zero until its first emit, and negated once it has ended.
static func id_of(ping: Ping) -> int:
	return ping._id


## The instance id of its source, also once that is freed.
static func source_id_of(ping: Ping) -> int:
	return ping._source_id


static func set_source_id(ping: Ping, source_id: int) -> void:
	ping._source_id = source_id


static func is_2d(ping: Ping) -> bool:
	return ping._is_2d()


## False for a broadcast or a send.
static func is_placed(ping: Ping) -> bool:
	return ping._is_placed()


## Whether any of Ping's fields but the position and the radius has been set.
static func has_options(ping: Ping) -> bool:
	return ping._marks & Ping._Mark.HAS_OPTIONS != 0


static func place(ping: Ping, at: Vector3, in_2d: bool) -> void:
	ping._place(at, in_2d)


## Who has answered it. The log is made when it is first asked for.
static func log_of(ping: Ping) -> _ResponseLog:
	if not ping._log:
		ping._log = _ResponseLog.new()
	return ping._log


## The ticks of the step that admitted it; until one has, those of the step before.
static func admitted_at(ping: Ping) -> int:
	return ping._admission.ticks


func is_admitted(ping: Ping) -> bool:
	return ping._admission != _admission


## Counts the ping as admitted at [param ticks], or with null as waiting for the next step.
func set_admitted_at(ping: Ping, ticks: Variant) -> void:
	ping._admission = _admission
	if ticks != null:
		ping._admission = _Admission.new(self, _admission.clock)
		ping._admission.ticks = ticks


## The ping itself, or a copy if it is a preset. Null, after an error, if it can't be emitted.
func prepare(ping: Ping) -> Ping:
	if ping == null:
		_Checks.fail("ping must be a Ping, not null.")
		return null
	if ping._id > 0:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("ping %s is still live; emit a new one, or cancel it first." % type)
		return null
	if ping.resource_path.is_empty() and not ping.resource_local_to_scene:
		return ping
	return _types.copy(ping)


## [param at] is the point, or for AT_SOURCE a node to take the position from instead of the source.
func emit(given: Ping, source: Object, where: int, at: Variant = null) -> Ping:
	var ping := prepare(given)
	if ping == null:
		return null
	if not Thread.is_main_thread():
		return _emit_from_thread(ping, source, where, at)
	if by_id.size() >= limit:
		_refusals.refuse(ping, _echo_of(ping), by_id, limit)
		return null
	if where == Where.AT_SOURCE:
		if not _place_at(at if at else source, ping):
			return null
	elif where != Where.NOWHERE:
		ping._place(at, where == Where.AT_POINT_2D)
	_queue(ping, source, where != Where.NOWHERE)
	return ping


## The short way for the commonest emit, from the main thread at a finite point. Returns false, with
## nothing done, unless everything about it is ordinary. [param source] is null or in the tree.
func emit_plain(ping: Ping, at: Vector3, source: Node3D) -> bool:
	if cause_id or describers or announces or ping == null or by_id.size() >= limit:
		return false
	if ping._id or ping._marks or ping.is_local_to_scene() or not ping.get_path().is_empty():
		return false
	# What `_queue` does, without its calls, which would take as long as all the rest.
	serial += 1
	if _free_slots.is_empty():
		_add_slot()
	var id: int = serial << _Registry.INDEX_BITS | _free_slots.pop_back()
	ping.position = at
	ping._id = id
	ping._admission = _admission
	by_id[id] = ping
	var type: Variant = ping.get_script()
	if type != _last_type:
		_last_type = type
		_last_type_id = _types.id_of(type)
	if source:
		ping._source_id = source.get_instance_id()
		_add_source(_anchors.anchor_of(source).id, source.get_world_3d().get_instance_id())
		if _by_source:
			_by_source.note(id, ping._source_id)
	_ids.append(id)
	_type_ids.append(_last_type_id)
	_positions.append(at)
	_radii.append(ping.radius)
	return true


## Makes a ping live for a send, and returns its row of Emit.
func begin_send(ping: Ping, source: Object) -> Dictionary:
	adopt(ping, source, false, _admission.clock.ticks - _Clock.to_ticks(ping.delay))
	if describers:
		_describe(ping)
	return row_of(ping, source)


## Makes a ping live as if the step at [param ticks] had admitted it. The core isn't told.
func adopt(ping: Ping, source: Object, placed: bool, ticks: Variant) -> void:
	_begin(ping, source, placed)
	set_admitted_at(ping, ticks)


## The row of Emit that the ping has, or would have if it were emitted now; empty after an error.
func row_as_if_emitted(given: Ping, source: Object) -> Dictionary:
	if given and given._id > _FROM_THREAD:
		return row_of(given, null)
	if given == null:
		prepare(given)
		return {}
	var probe := Ping.new()
	probe._place(given.position, given._is_2d())
	if not _place_at(source, probe):
		return {}
	var row := row_of(given, source)
	var in_2d := probe._is_2d()
	var space := _Places.space_of(source, in_2d)
	row.merge({position = probe.position, is_2d = in_2d, space = space, placed = true}, true)
	row.id = (serial + 1) << _Registry.INDEX_BITS | _Registry.INDEX_MASK
	return row


func row_of(ping: Ping, source: Object) -> Dictionary:
	var row := _PingFields.built_in(ping)
	row.radius = _Checks.as_radius(ping.radius)
	row.id = ping._id
	row.type = _types.id_of(ping.get_script())
	row.source = _anchors.anchor_of(source).id if source else 0
	row.is_2d = ping._is_2d()
	row.space = _Places.space_of(source, row.is_2d)
	row.placed = ping._is_placed()
	row.cause = cause_id
	row.echo = ping._marks >> Ping._MARK_BITS
	return row


func reshaped(ping: Ping) -> void:
	if not Thread.is_main_thread():
		reshaped.call_deferred(ping)
	elif ping._id > _FROM_THREAD:
		_reshaped[ping._id] = ping


## Gives live pings other sources.
func change_sources(sources: Dictionary[Ping, Node], wire: _Wire) -> void:
	_flush_news(wire)
	_by_source = null
	var rows: Array[Dictionary] = []
	for ping in sources:
		ping._source_id = sources[ping].get_instance_id()
		var row := _shape_of(ping._id, ping)
		row.source = _anchors.anchor_of(sources[ping]).id
		row.space = _Places.space_of(sources[ping], ping._is_2d())
		rows.append(row)
	wire.queue("ReshapePings", _Wire.to_columns(rows))


## Moves a ping to where the core has already put it.
func follow(id: int, position: Vector3) -> void:
	if by_id.has(id):
		by_id[id].position = position
		_reshaped.erase(id)


func matching(type: Script, source: Object) -> Array[Ping]:
	var source_id := source.get_instance_id() if source else 0
	if source and not _by_source:
		_by_source = _SourceIndex.new(by_id)
	var pings := _by_source.pings_of(source_id) if source else by_id.values()
	_threads_lock.lock()
	pings += _from_threads.keys()
	_threads_lock.unlock()
	var found: Array[Ping] = []
	for ping: Ping in pings:
		if source and ping._source_id != source_id:
			continue
		if not type or _PingTypes.inherits(ping.get_script(), type):
			found.append(ping)
	return found


func cancel(ping: Ping) -> void:
	if ping._id == _FROM_THREAD:
		_threads_lock.lock()
		_from_threads.erase(ping)
		_threads_lock.unlock()
		_abandon(ping)
	elif ping._id > 0:
		cancellations[0] += 1
		if announces:
			cancelling.emit(ping._id, ping)
		_cancelled.append(ping._id)
		end(ping)


## An `ended` handler may emit one of these pings afresh, and that emission is left alone.
func cancel_all(pings: Array[Ping]) -> void:
	var ids := pings.map(func(ping: Ping) -> int: return ping._id)
	for index in pings.size():
		if pings[index]._id == ids[index]:
			cancel(pings[index])


func take_in_threads() -> void:
	if _from_threads.is_empty():
		return
	_threads_lock.lock()
	var waiting := _from_threads
	_from_threads = {}
	_threads_lock.unlock()
	for ping in waiting:
		if ping._id == _FROM_THREAD:
			_take_in(ping, waiting[ping][0], waiting[ping][1])


func flush(wire: _Wire, may_recycle: bool) -> void:
	_flush_news(wire)
	_refusals.flush(wire)
	if _by_source and _by_source.room < 0:
		_by_source = null
	if may_recycle and not _ended_slots.is_empty():
		_recycle()


## The step at this time has admitted everything that was flushed.
func admitted(ticks: int) -> void:
	_admission.ticks = ticks
	_admission = _Admission.new(self, _admission.clock)


## Ends every ping without a signal, as the game quits.
func close() -> void:
	for ping in matching(null, null):
		ping._id = -ping._id
	by_id.clear()
	_from_threads.clear()
	_reshaped.clear()


func _place_at(object: Object, ping: Ping) -> bool:
	if not _Places.has_place(object):
		return true
	var node: Node = object
	if not node.is_inside_tree():
		return _Checks.fail("source %s is not in the tree, so it has no place." % node.name)
	var position := _Places.position_of(node)
	if not position.is_finite():
		return _Checks.point("the position of source %s" % node.name, position)
	ping._place(position, node is CanvasItem)
	return true


func _begin(ping: Ping, source: Object, placed: bool) -> int:
	serial += 1
	if _free_slots.is_empty():
		_add_slot()
	var id: int = serial << _Registry.INDEX_BITS | _free_slots.pop_back()
	var echo := _echo_of(ping) if cause_id else 0
	ping._begin(id, source.get_instance_id() if source else 0, placed, echo, _admission)
	by_id[id] = ping
	if _by_source:
		_by_source.note(id, ping._source_id)
	return id


func _queue(ping: Ping, source: Object, placed: bool, source_is_gone := false) -> void:
	var id := _begin(ping, source, placed)
	if ping._marks or cause_id:
		var row := row_of(ping, source)
		row.source = _FREED_SOURCE if source_is_gone else row.source
		_detailed.append(row)
	else:
		_add_source(_anchors.anchor_of(source).id if source else 0, _Places.space_of(source, false))
		_ids.append(id)
		_type_ids.append(_types.id_of(ping.get_script()))
		_positions.append(ping.position)
		_radii.append(ping.radius)
	if describers:
		_describe(ping)
	if announces:
		emitted.emit(ping, false)


func _emit_from_thread(ping: Ping, source: Object, where: int, at: Variant) -> Ping:
	var place_id := 0
	if at is Vector3:
		ping._place(at, where == Where.AT_POINT_2D)
	elif where == Where.AT_SOURCE and _Places.has_place(at if at else source):
		place_id = (at if at else source).get_instance_id()
	var placed := where != Where.NOWHERE
	_threads_lock.lock()
	var has_room := by_id.size() + _from_threads.size() < limit
	if has_room:
		ping._begin(_FROM_THREAD, source.get_instance_id() if source else 0, placed, 0, _admission)
		_from_threads[ping] = [placed, place_id]
	else:
		_refusals.refuse.call_deferred(ping, 0, by_id, limit)
	_threads_lock.unlock()
	return ping if has_room else null


func _take_in(ping: Ping, placed: bool, place_id: int) -> void:
	var object := instance_from_id(place_id)
	if place_id and not object:
		var type := _PingTypes.name_of(ping.get_script())
		_Checks.fail("the source of %s was freed before its position was read; use emit_at." % type)
		_abandon(ping)
	elif _place_at(object, ping):
		_queue(ping, ping.source, placed, ping._source_id != 0 and ping.source == null)
	else:
		_abandon(ping)


# Ends a ping from a thread, which the core never hears of.
func _abandon(ping: Ping) -> void:
	ping._id = -_FROM_THREAD
	ping.ended.emit()


# A ping that waits before it answers is a heartbeat, not a runaway.
func _echo_of(ping: Ping) -> int:
	if not cause_id:
		return 0
	return 1 if ping.delay > 0.0 else (cause_marks >> Ping._MARK_BITS) + 1
