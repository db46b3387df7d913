@tool
extends RefCounted
## Runs steps and sends: tells the core what has changed, and has its answer delivered.

## A table is about to run. [param outcomes] then fills with responses and skips, by row.
signal delivering(table: Dictionary, outcomes: Dictionary)
## A send is over, or a step's table in which minds' traces have changed.
signal delivered

const _Activation := preload("../activation/activation.gd")
const _Anchors := preload("../tables/anchors.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Clock := preload("../../protocol/clock.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Delivery := preload("delivery.gd")
const _Emitting := preload("../timing/emitting.gd")
const _Listener := preload("../planning/listener.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Planning := preload("../planning/planning.gd")
const _PythonComponents := preload("../components/python_components.gd")
const _Registry := preload("../tables/registry.gd")
const _Senses := preload("../senses/senses.gd")
const _Tables := preload("../tables/tables.gd")
const _Wire := preload("../../bridge/wire.gd")
const _Workers := preload("workers.gd")

const _TOO_DEEP := (
	"send of %s is nested more than %d deep: responders are sending to each other in a loop;"
	+ " emit instead."
)

var workers := _Workers.new()
## How long the last step took, with its responders.
var step_usec := 0

var _tables: _Tables
var _wire: _Wire
var _live: _LivePings
var _emitting: _Emitting
var _clock: _Clock
var _anchors: _Anchors
var _listeners: _Registry
var _planning: _Planning
var _senses: _Senses
var _activation: _Activation
var _python: _PythonComponents
# For tables that no other is running round, since making one takes as long as 50 deliveries.
var _outer_delivery: _Delivery
# The wings' own containers, which are mostly empty. Reaching for them would slow an idle step.
var _tasks := workers.tasks
var _before_step: Array[Callable]
var _not_nodes: Dictionary
var _watched_anchors: Dictionary
var _watched_listeners: Dictionary
var _ticking: Dictionary
var _ticking_early: Dictionary
var _stepped: Signal
var _dt := 0.0
var _dt_in_ticks := 0
var _is_stepping := false
var _tables_running := 0
var _send_depth := 0
var _send_overflowed := false
# The arguments of the sends that wait for the engine to start.
var _early_sends: Array[Array] = []


func _init(
	tables: _Tables,
	emitting: _Emitting,
	planning: _Planning,
	senses: _Senses,
	activation: _Activation,
	python: _PythonComponents
) -> void:
	_tables = tables
	_wire = tables.wire
	_clock = tables.clock
	_anchors = tables.anchors
	_listeners = planning.listeners
	_emitting = emitting
	_live = emitting.live
	_planning = planning
	_senses = senses
	_activation = activation
	_python = python
	_before_step = tables.before_step
	_not_nodes = _anchors.not_nodes
	_watched_anchors = _anchors.watched
	_watched_listeners = _listeners.watched
	_ticking = activation.ticking
	_ticking_early = activation.ticking_early
	_stepped = tables.stepped
	if _anchors.is_native:
		_Delivery.teach_layout()
	_outer_delivery = _Delivery.new(_tables, _live, _planning, workers)


func close() -> void:
	workers.wait()
	_early_sends.clear()
	_outer_delivery = null


## With [param ticks_early], it first runs the pre-physics updates, which no physics tick does.
func step(dt: float, ticks_early := false) -> void:
	if _is_stepping or _tables_running:
		_Checks.fail("step can't be called from a responder or a component.")
		return
	if ticks_early and _ticking_early:
		_activation.tick_pre_physics(dt)
	var began := Time.get_ticks_usec()
	_is_stepping = true
	if _tasks:
		workers.reap()
	if _before_step:
		_run_before_step()
	if _not_nodes:
		_anchors.sweep_plain_objects()
	if _watched_anchors:
		_anchors.look_at_some()
	if _watched_listeners:
		_listeners.look_at_some()
	if dt != _dt:
		_dt = dt
		_dt_in_ticks = _Clock.to_ticks(dt)
	var time := _clock.ticks + _dt_in_ticks
	# Python's components may print or crash at any time, which only an exchange shows.
	var is_idle := (
		not (_live.has_news or _tables.is_due or _python.is_used)
		and time > _clock.ticks
		and _wire.idle_to(time)
	)
	if is_idle:
		_clock.ticks = time
		if _wire.followers:
			_carry_followers()
	if is_idle or _step_core(dt, time):
		if _senses.memories.count:
			_senses.memories.recollect(_wire)
		if _ticking:
			_activation.tick(dt)
		if _python.is_used:
			_python.settle()
	_is_stepping = false
	step_usec = Time.get_ticks_usec() - began
	if _stepped.has_connections():  # Emitting to nobody takes longer than asking.
		_stepped.emit()


## Runs each listener's chain in turn, until one consumes the ping. A null stands for every global
## listener, or with [param to_all] for every listener. [param ping] has been through
## [code]emitting.prepare[/code].
func send(ping: Ping, targets: Array[_Listener], source: Object, to_all := false) -> bool:
	if _wire.is_starting:
		_early_sends.append([ping, targets, weakref(source), to_all])
		return false
	if _send_overflowed and _send_depth:
		return false  # Responders that each send twice would otherwise go on for 2^32 calls.
	_send_overflowed = _send_depth >= _Constants.DEEPEST_SEND
	if _send_overflowed:
		var given := [_PingTypes.name_of(ping.get_script()), _Constants.DEEPEST_SEND]
		return _Checks.fail(_TOO_DEEP % given)
	var columns := _live.begin_send(ping, source)
	var id := _LivePings.id_of(ping)
	var was_consumed := false
	_send_depth += 1
	for target in targets:
		if was_consumed or _LivePings.id_of(ping) != id or target and not target.is_registered:
			continue
		if target:
			_planning.forwards.poll_chain(target)
		flush(target == null)
		var order := {ping = columns, listener = target.id if target else 0, to_all = to_all}
		var table: Variant = _wire.ask("Send", order)
		if table != null:
			table.runs.last = PackedByteArray([0])
			was_consumed = _deliver(table)
	_send_depth -= 1
	_senses.memories.tell_soon()
	_live.end(id)
	delivered.emit()
	return was_consumed


## Carries out the sends that have waited for the engine to start.
func send_the_early_ones() -> void:
	var sends := _early_sends
	_early_sends = []
	for each in sends:
		if _emitting.prepare(each[0]):
			send(each[0], each[1], each[2].get_ref(), each[3])


## Queues every change since the last flush.
func flush(polls_groups := true) -> void:
	_anchors.look_at_some()
	_listeners.look_at_some()
	_queue_changes(polls_groups)


## Sends a command, and answers the core's questions until it gives its reply. Unless its rays
## [param may_wait], they are cast without the colliders that are still being built.
func work(command: String, fields: Dictionary, may_wait := true) -> Variant:
	return _answer(_wire.ask(command, fields), may_wait)


## Whether a responder or a component may be running.
func is_busy() -> bool:
	return _is_stepping or _tables_running > 0


# Returns whether the core has taken the step.
func _step_core(dt: float, time: int) -> bool:
	if _wire.is_starting:
		return false
	if _live.from_threads.waiting:
		_emitting.take_in_threads()
	if _tables.moving_parents.parents:
		_tables.moving_parents.poll()
	_queue_changes(_live.table.count > 0)
	var table: Variant = work("Step", {dt = dt})
	if table != null:
		_clock.ticks = table.time
		_live.admitted(_clock.ticks)
		_deliver(table)
		if table.has("trace_changes"):
			delivered.emit()
	elif not _wire.transport:
		# With no engine, time still passes and nothing piles up.
		_clock.ticks = time
		_live.cancel_all(_live.matching(null, null))
	return table != null


func _carry_followers() -> void:
	var positions := _anchors.gather(_wire.followers.index)
	_live.follow(_wire.followers.id, positions)
	_wire.note_idle_positions(positions)


func _queue_changes(polls_groups: bool) -> void:
	if polls_groups and _planning.forwards.groups:
		_planning.forwards.poll_groups()
	_tables.flush(not _tables_running)
	_live.flush(_wire, not _tables_running)
	if _emitting.refusals.counts:
		_emitting.refusals.flush(_wire)


func _answer(reply: Variant, may_wait: bool) -> Variant:
	if _wire.reply_name == "Locate":
		if reply.has("facing_index"):
			var facings := _anchors.gather_facings(reply.facing_index)
			_wire.queue("TurnAnchors", {index = reply.facing_index, facing = facings})
		var positions := _anchors.gather(reply.index)
		reply = _wire.ask("MoveAnchors", {index = reply.index, position = positions})
	while _wire.reply_name == "CastRays" or _wire.reply_name == "ReadLights":
		if _wire.reply_name == "CastRays":
			var hits := _senses.rays.cast(reply, _anchors.object_of, _listener_in, may_wait)
			reply = _wire.ask("RayHits", hits)
		else:
			_senses.lights.read(reply.index)
			reply = _wire.ask("LightsRead")
	return reply


func _listener_in(index: int) -> Node:
	return instance_from_id(_listeners.entries[index].node_id)


# Returns whether any responder consumed or claimed.
func _deliver(table: Dictionary) -> bool:
	for warning: String in table.warnings:
		push_warning("Pings: " + warning)
	var delivery := _outer_delivery
	if _tables_running:
		delivery = _Delivery.new(_tables, _live, _planning, workers)
	var outcomes: Dictionary[int, int] = {}
	delivering.emit(table, outcomes)
	_tables_running += 1
	_apply_changes(table)
	var responses := delivery.run(table, outcomes) if table.has("runs") else null
	_tables_running -= 1
	if responses:
		_wire.queue("Respond", responses.columns)
	if not outcomes.is_empty() and table.get("number", 0):
		_report(table.number, outcomes)
	return responses != null and responses.was_consumed


# What the core has done besides finding the deliveries.
func _apply_changes(table: Dictionary) -> void:
	if table.has("followed"):
		_live.follow(table.followed.id, table.followed.position)
	if table.has("activations") or table.has("votes"):
		_activation.apply(table.get("activations", {}), table.get("votes", {}))
	if table.has("ended"):
		for id: int in table.ended:
			_live.end(id)


# For the core's history, which numbers its tables.
func _report(table_number: int, outcomes: Dictionary[int, int]) -> void:
	var numbers := PackedInt64Array()
	numbers.resize(outcomes.size())
	numbers.fill(table_number)
	var rows := PackedInt32Array(outcomes.keys())
	var codes := PackedInt32Array(outcomes.values())
	_wire.queue("Report", {table = numbers, row = rows, outcome = codes})


func _run_before_step() -> void:
	var calls := _before_step.duplicate()
	_before_step.clear()
	for each: Callable in calls:
		if each.is_valid():
			each.call()
