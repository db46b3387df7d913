@tool
extends RefCounted
## The parts behind the Pings autoload, which nodes register with, and the exchanges with the core.

## A step is over.
signal stepped
## A load or a reset is about to replace this machine's own pings and the clock.
signal restoring
## It has, and has moved the clock by this much.
signal restored(seconds: float)
## A table is about to run. [param outcomes] then fills with responses and skips, by row.
signal delivering(table: Dictionary, outcomes: Dictionary)

const _Anchor := preload("tables/anchor.gd")
const _Anchors := preload("tables/anchors.gd")
const _Carriers := preload("senses/carriers.gd")
const _Checks := preload("../protocol/checks.gd")
const _Clock := preload("../protocol/clock.gd")
const _Delivery := preload("state/delivery.gd")
const _Forwards := preload("planning/forwards.gd")
const _HandlerChecks := preload("planning/handler_checks.gd")
const _Handlers := preload("planning/handlers.gd")
const _Host := preload("host.gd")
const _Listener := preload("planning/listener.gd")
const _LivePings := preload("timing/live_pings.gd")
const _Memories := preload("senses/memories.gd")
const _NativeLibrary := preload("../bridge/native_library.gd")
const _PingTypes := preload("tables/ping_types.gd")
const _Rays := preload("senses/rays.gd")
const _Registry := preload("tables/registry.gd")
const _Scripts := preload("components/scripts.gd")
const _Settings := preload("../protocol/settings.gd")
const _Updates := preload("activation/updates.gd")
const _Wire := preload("../bridge/wire.gd")
const _Workers := preload("state/workers.gd")

const _DEEPEST_SEND := 32
# Replacing a CollisionShape's shape sends no signal, so each flush looks at a few.
const _RADIUS_LOOKS := 16

# Instance ids, the newest last: a test can put a host of its own in front of the autoload's.
static var _open_hosts: Array[int] = []
static var _has_reported_none := false

var wire := _Wire.new()
var clock := _Clock.new()
var types := _PingTypes.new(wire)
var anchors := _Anchors.new()
var listeners := _Registry.new("Listeners")
var responders := _Registry.new("Responders")
var handlers := _Handlers.new()
var forwards := _Forwards.new()
var live := _LivePings.new(types, anchors, clock, _Settings.read(_Settings.MAX_LIVE_PINGS))
var handler_checks := _HandlerChecks.new()
var rooms := _Registry.new("Rooms")
var portals := _Registry.new("Portals")
var carriers := _Carriers.new()
var rays := _Rays.new()
var memories := _Memories.new(clock)
var activators := _Registry.new("Activators")
var observers := _Registry.new("Observers")
var components := _Registry.new("Components")
var scripts := _Scripts.new(wire, live, clock)
var updates := _Updates.new(activators, components, scripts)
var workers := _Workers.new()
var has_native_loops := _NativeLibrary.has_loops()
## The game's PingNetwork, if it has one.
var network: Node
## How long the last step took, with its responders.
var step_usec := 0
## Called once, at the start of the next step.
var before_step: Array[Callable] = []

# In this order, because making a row can change responders and portals, and add anchors.
var _registries: Array[_Registry] = [
	listeners,
	responders,
	handlers,
	forwards,
	rooms,
	portals,
	activators,
	observers,
	components,
	memories,
	anchors
]
# For tables that no other is running round, since making one takes as long as 50 deliveries.
var _outer_delivery := _Delivery.new(self)
var _changes_flushed := -1
var _is_stepping := false
var _tables_running := 0
var _send_depth := 0
var _send_overflowed := false
var _shaped: Dictionary[_Listener, bool] = {}
var _shaped_unseen: Array[_Listener] = []


func _init() -> void:
	_open_hosts.append(get_instance_id())
	(Engine.get_main_loop() as SceneTree).node_added.connect(rays.builders.note)
	anchors.is_native = has_native_loops
	if has_native_loops:
		PingLocality.new()._show_layout(_NativeLibrary.CLASS)
	var settings := {
		seed = _Settings.read(_Settings.SEED),
		max_deliveries = _Settings.read(_Settings.MAX_DELIVERIES),
		history = _Settings.read(_Settings.HISTORY),
		visibility_timeout = _Settings.read(_Settings.VISIBILITY_TIMEOUT),
		region_interval = _Settings.read(_Settings.REGION_INTERVAL),
	}
	wire.queue("Configure", settings)


## The host that nodes register with. Null in the editor, or after one error if there is none.
static func find() -> _Host:
	if not _open_hosts.is_empty():
		return instance_from_id(_open_hosts[-1])
	if not _has_reported_none and not Engine.is_editor_hint():
		_has_reported_none = true
		_Checks.fail("the Pings autoload is missing. Enable Pings in Project Settings > Plugins.")
	return null


func close() -> void:
	workers.wait()
	_open_hosts.erase(get_instance_id())
	live.close()
	updates.close()
	scripts.close()
	before_step.clear()
	_shaped.clear()
	_shaped_unseen.clear()
	for anchor: _Anchor in anchors.by_object.values():
		anchors.drop(anchor)
	for registry in _registries:
		registry.close()
	wire.transport = null
	_outer_delivery = null


func step(dt: float) -> void:
	if _is_stepping or _tables_running:
		_Checks.fail("step can't be called from a responder or a component.")
		return
	var began := Time.get_ticks_usec()
	_is_stepping = true
	workers.reap()
	if not before_step.is_empty():
		_run_before_step()
	live.take_in_threads()
	carriers.poll()
	anchors.sweep_plain_objects()
	flush(not live.by_id.is_empty())
	var table: Variant = work("Step", {dt = dt})
	if table != null:
		clock.ticks = table.time
		live.admitted(clock.ticks)
		_deliver(table)
		if not memories.is_empty():
			memories.recollect(wire)
		updates.tick(dt)
		scripts.settle()
	elif not wire.transport:
		# With no engine, time still passes and nothing piles up.
		clock.ticks += _Clock.to_ticks(dt)
		live.cancel_all(live.matching(null, null))
	_is_stepping = false
	step_usec = Time.get_ticks_usec() - began
	stepped.emit()


## Runs each listener's chain in turn, until one consumes the ping. A null stands for every global
## listener, or with [param to_all] for every listener. [param ping] has been through
## [code]live.prepare[/code].
func send(ping: Ping, targets: Array[_Listener], source: Object, to_all := false) -> bool:
	if _send_overflowed and _send_depth:
		return false  # Responders that each send twice would otherwise go on for 2^32 calls.
	_send_overflowed = _send_depth >= _DEEPEST_SEND
	if _send_overflowed:
		return (
			_Checks
			. fail(
				(
					(
						"send of %s is nested more than %d deep: responders are sending to each other in a"
						% [_PingTypes.name_of(ping.get_script()), _DEEPEST_SEND]
					)
					+ " loop; emit instead."
				)
			)
		)
	var columns := _Wire.to_columns([live.begin_send(ping, source)])
	var id := ping._id
	var was_consumed := false
	_send_depth += 1
	for target in targets:
		if was_consumed or ping._id != id or target and not target.is_registered:
			continue
		if target:
			forwards.poll_chain(target, listeners.entries)
		flush(target == null)
		var order := {ping = columns, listener = target.id if target else 0, to_all = to_all}
		var table: Variant = wire.ask("Send", order)
		if table != null:
			table.runs.last = PackedByteArray([0])
			was_consumed = _deliver(table)
	_send_depth -= 1
	if ping._id == id:
		live.end(ping)
	return was_consumed


## Says whether an anchor is static, and has its place read again.
func place(anchor: _Anchor, is_static: bool) -> void:
	anchor.is_static = is_static
	anchors.review(anchor)
	if is_static:
		# A node is often placed after it is added, and a send may flush in between.
		before_step.append(anchors.review.bind(anchor))


func watch_radius(listener: _Listener, comes_from_shape: bool) -> void:
	if comes_from_shape:
		_shaped[listener] = true
	else:
		_shaped.erase(listener)


## Queues every change since the last flush.
func flush(polls_groups := true) -> void:
	anchors.sweep()
	if polls_groups:
		forwards.poll_groups()
	if not _shaped.is_empty():
		_look_at_shapes()
	if _changes_flushed != _Registry.change_count:
		_flush_registries()
	live.flush(wire, not _tables_running)


## Sends a command, and answers the core's questions until it gives its reply.
func work(command: String, fields: Dictionary) -> Variant:
	var reply: Variant = wire.ask(command, fields)
	if wire.reply_name == "Locate":
		if reply.has("facing_slot"):
			var facings := anchors.gather_facings(reply.facing_slot)
			wire.queue("TurnAnchors", {slot = reply.facing_slot, facing = facings})
		reply = wire.ask("MoveAnchors", {slot = reply.slot, position = anchors.gather(reply.slot)})
	while wire.reply_name == "CastRays":
		reply = wire.ask("RayHits", rays.cast(reply, anchors.object_of, _listener_in))
	return reply


## Whether a responder or a component may be running.
func is_busy() -> bool:
	return _is_stepping or _tables_running > 0


func _listener_in(slot: int) -> Node:
	return instance_from_id((listeners.entries[slot] as _Listener).node_id)


func _flush_registries() -> void:
	if not _tables_running:
		_changes_flushed = _Registry.change_count
	for registry in _registries:
		if registry.has_news():
			registry.flush(wire)
		if not _tables_running:
			registry.recycle()


func _deliver(table: Dictionary) -> bool:
	for warning: String in table.warnings:
		push_warning("Pings: " + warning)
	var delivery := _Delivery.new(self) if _tables_running else _outer_delivery
	var outcomes: Dictionary[int, int] = {}
	delivering.emit(table, outcomes)
	_tables_running += 1
	var was_consumed := delivery.run(table, outcomes)
	_tables_running -= 1
	return was_consumed


func _run_before_step() -> void:
	var calls := before_step
	before_step = []
	for each in calls:
		if each.is_valid():
			each.call()


func _look_at_shapes() -> void:
	if _shaped_unseen.is_empty():
		_shaped_unseen.assign(_shaped.keys())
	for _look in mini(_RADIUS_LOOKS, _shaped_unseen.size()):
		var listener: _Listener = _shaped_unseen.pop_back()
		if listener.is_registered:
			listener.check_radius()
