extends Node
## The Pings autoload: emits pings, steps the engine and delivers pulses.
##
## [method emit], [method emit_at], [method emit_at_2d] and [method broadcast] are safe on any
## thread. Each returns the live ping, or null after an error. They call no responder: the next step
## admits the ping.

const _Checks := preload("checks.gd")
const _Host := preload("host.gd")
const _Listener := preload("listener.gd")
const _LivePings := preload("live_pings.gd")
const _PingTypes := preload("ping_types.gd")
const _Places := preload("places.gd")
const _Settings := preload("settings.gd")

## Whether it steps by itself: last in each physics tick, or in each frame if the setting
## [code]pings/engine/step_callback[/code] says so.
var auto_step := true
## The sum of all steps, in seconds.
var time: float:
	get:
		return _host.clock.seconds()
	set(_value):
		_Checks.read_only("time")
## [code]"embedded"[/code] or [code]"process"[/code]; empty if the engine isn't running.
var transport: String:
	get:
		return _host.wire.transport.name if _host.wire.transport else &""
	set(_value):
		_Checks.read_only("transport")

var _host := _Host.new()
var _live := _host.live


func _init() -> void:
	process_mode = Node.PROCESS_MODE_PAUSABLE
	process_priority = _Checks.MAX_INT
	process_physics_priority = _Checks.MAX_INT
	set_budget(_Settings.read(_Settings.BUDGET))
	var budgets: Dictionary = _Settings.read(_Settings.CATEGORY_BUDGETS)
	for category: Variant in budgets:
		if budgets[category] is int and not str(category).is_empty():
			set_budget(budgets[category], str(category))
		else:
			var given := [_Settings.CATEGORY_BUDGETS, category, budgets[category]]
			_Checks.fail('%s needs names with whole numbers, not "%s": %s.' % given)


func _ready() -> void:
	var in_physics: bool = _Settings.read(_Settings.STEP_CALLBACK) == "physics"
	set_physics_process(in_physics)
	set_process(not in_physics)


func _physics_process(delta: float) -> void:
	if auto_step:
		_host.step(delta)


func _process(delta: float) -> void:
	if auto_step:
		_host.step(delta)


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		_host.workers.wait()
	elif what == NOTIFICATION_PREDELETE:
		_host.close()


## Emits a ping at the position of [param source], or, if that has none, at the ping's own.
func emit(ping: Ping, source: Object = null) -> Ping:
	return _live.emit(ping, source, _LivePings.Where.AT_SOURCE)


## Emits a ping at a point of its source's 3D world.
func emit_at(ping: Ping, position: Vector3, source: Object = null) -> Ping:
	if position.is_finite() or _Checks.point("position", position):
		return _live.emit(ping, source, _LivePings.Where.AT_POINT_3D, position)
	return null


## Emits a ping at a point of its source's 2D world.
func emit_at_2d(ping: Ping, position: Vector2, source: Object = null) -> Ping:
	var point := _Places.from_2d(position)
	if _Checks.point("position", point):
		return _live.emit(ping, source, _LivePings.Where.AT_POINT_2D, point)
	return null


## Emits a ping with no place, which reaches everyone with a responder for it, in every world.
func broadcast(ping: Ping, source: Object = null) -> Ping:
	return _live.emit(ping, source, _LivePings.Where.NOWHERE)


## Runs the chain of [param listener] now, or with none that of every global listener: with no range
## check, queue or budget, and also while paused. Returns whether the ping was consumed or claimed.
func send(ping: Ping, listener: Node = null, source: Object = null) -> bool:
	if listener and not _Listener.of(listener):
		return _Checks.fail("listener must be a ping listener, and %s isn't." % listener.name)
	var target := _Listener.of(listener) if listener else null
	return _Checks.main_thread("send") and _host.send(ping, target, source)


## Advances the clock and delivers what is due. Does nothing while the tree is paused.
func step(dt: float) -> void:
	if _Checks.seconds("dt", dt) and _Checks.main_thread("step"):
		if not (is_inside_tree() and get_tree().paused):
			_host.step(dt)


## Caps the pulses of a step, for one category or for all. 0 holds everything; -1 lifts the cap.
## Pulses over the budget wait, and are never dropped.
func set_budget(pulses: int, category := &"") -> void:
	if _Checks.whole("pulses", pulses, -1) and _Checks.main_thread("set_budget"):
		var fields := {pulses = pulses}
		if not category.is_empty():
			fields.category = category
		_host.wire.queue("SetBudget", fields)


## The live pings, oldest first, optionally of one type and from one source.
func get_live(type: Script = null, source: Object = null) -> Array[Ping]:
	if (type == null or _PingTypes.check("type", type)) and _Checks.main_thread("get_live"):
		return _live.matching(type, source)
	return []


## Cancels a source's live pings, optionally of one type.
func cancel_from(source: Object, type: Script = null) -> void:
	if source == null:
		_Checks.fail("source must not be null; clear() cancels every ping.")
	else:
		_cancel(get_live(type, source))


## Cancels every live ping. Listeners and the clock stay.
func clear() -> void:
	_cancel(get_live())


## What the engine holds now: [code]live_pings[/code], [code]anchors[/code], [code]listeners[/code],
## [code]responders[/code], [code]handlers[/code], [code]forwards[/code], the last step's
## [code]deliveries[/code], the [code]backlog[/code], and under [code]categories[/code] each queue's
## [code]depth[/code], [code]longest_wait[/code], [code]refusals[/code] and [code]budget[/code].
func get_stats() -> Dictionary:
	if not _Checks.main_thread("get_stats"):
		return {}
	_host.anchors.sweep(true)
	_host.flush()
	var stats: Variant = _host.wire.ask("AskStats")
	return {} if stats == null else stats


# An `ended` handler may emit one of these pings afresh, and that emission is not to be cancelled.
func _cancel(pings: Array[Ping]) -> void:
	var ids := pings.map(func(ping: Ping) -> int: return ping._id)
	for index in pings.size():
		if pings[index]._id == ids[index]:
			_live.cancel(pings[index])
