# The marked regions are written by tools/generate.py, from pings_py/protocol.
extends Node
## The Pings autoload: emits pings, steps the engine and delivers pulses.
##
## [method emit], [method emit_at], [method emit_at_2d] and [method broadcast] are safe on any
## thread. Each returns the live ping, or null after an error. They call no responder: the next step
## admits the ping.

## The engine has started, or has failed to, which leaves [member transport] empty. It fires once:
## on the web when Python has loaded, and elsewhere in the first frame.
signal started

const _Checks := preload("../protocol/checks.gd")
const _ComponentTypes := preload("../host/activation/component_types.gd")
const _Constants := preload("../protocol/constants.gd")
const _EarlyTick := preload("../host/activation/early_tick.gd")
const _Host := preload("../host/host.gd")
const _Listener := preload("../host/planning/listener.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Monitors := preload("../debug/monitors.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")
const _Places := preload("../host/tables/places.gd")
const _Recording := preload("../debug/recording.gd")
const _Settings := preload("../protocol/settings.gd")

## Whether it steps by itself: last in each physics tick, or in each frame if the setting
## [code]pings/engine/step_callback[/code] says so.
var auto_step := true
## The sum of all steps, in seconds.
var time: float:
	get:
		return _host.clock.seconds()
	set(_value):
		_Checks.read_only("time")
## Whether Python is still loading, which it can be only on the web. Until [signal started], pings
## wait and [member time] stands still.
var is_starting: bool:
	get:
		return _is_starting
	set(_value):
		_Checks.read_only("is_starting")
## [code]"embedded"[/code], [code]"process"[/code] or [code]"web"[/code]; empty if the engine isn't
## running.
var transport: String:
	get:
		return _host.wire.transport.name if _host.wire.transport else &""
	set(_value):
		_Checks.read_only("transport")
## The light that is everywhere, from 0 to 1. At 1, as it starts, lamps add nothing. While a
## [PingAmbientLight] is in the tree, this is that one's level.
var ambient_light: float:
	get:
		return _host.senses.lights.ambient
	set(value):
		if _Checks.share("ambient_light", value) and _Checks.main_thread("ambient_light"):
			_host.senses.lights.ambient = value
## Whether each object on the screen has a label that says why it is awake or asleep. It starts as
## the setting [code]pings/debug/activation_labels[/code].
var show_activation_labels: bool:
	get:
		return _host.activation.shows_labels
	set(value):
		_host.activation.shows_labels = value

## Whether pulses, their sources and their responders are drawn over the game. It starts as the
## setting [code]pings/debug/overlay[/code].
var show_overlay: bool:
	get:
		return _overlay != null
	set(value):
		if value == show_overlay or not _Checks.main_thread("show_overlay"):
			return
		if value:
			_overlay = load("res://addons/pings/debug/overlay.gd").new(_host)
		else:
			_overlay.close()
			_overlay = null

var _host := _Host.new()
var _is_starting := _host.wire.is_starting
var _overlay: RefCounted
var _live := _host.live
var _emitting := _host.emitting
var _emit := _host.emit
var _component_types := _ComponentTypes.new(PingComponent, PingPythonComponent)
var _recording := _Recording.new(_host)


func _init() -> void:
	process_mode = Node.PROCESS_MODE_PAUSABLE
	process_priority = _Constants.MAX_INT
	process_physics_priority = _Constants.MAX_INT
	var early_tick := _EarlyTick.new()
	early_tick.ticked.connect(_on_early_tick)
	add_child(early_tick, false, Node.INTERNAL_MODE_FRONT)
	show_activation_labels = _Settings.read(_Settings.ACTIVATION_LABELS)
	show_overlay = _Settings.read(_Settings.OVERLAY)
	if OS.is_debug_build():
		add_child(_Monitors.new(_host), false, Node.INTERNAL_MODE_BACK)
	if EngineDebugger.is_active():
		add_child(
			load("res://addons/pings/debug/debugger_link.gd").new(_host, self),
			false,
			Node.INTERNAL_MODE_BACK
		)
	if not OS.get_environment("PINGS_RECORD").is_empty():
		start_recording(OS.get_environment("PINGS_RECORD"))
	_set_budgets_of_settings()
	# Deferred, so that the first scene can connect, and Python components are made first.
	if _is_starting:
		_host.wire.started.connect(_on_started, CONNECT_DEFERRED)
	else:
		_on_started.call_deferred()


func _ready() -> void:
	var in_physics: bool = _Settings.read(_Settings.STEP_CALLBACK) == "physics"
	set_physics_process(in_physics)
	set_process(not in_physics)


func _physics_process(delta: float) -> void:
	if auto_step:
		_host.stepper.step(delta)


func _process(delta: float) -> void:
	if auto_step:
		_host.stepper.step(delta)


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		_host.stepper.workers.wait()
	elif what == NOTIFICATION_PREDELETE:
		show_overlay = false
		_recording.stop()
		_host.close()


## Emits a ping at the position of [param source], or, if that has none, at the ping's own.
func emit(ping: Ping, source: Object = null) -> Ping:
	return _emit.call(ping, source, _LivePings.Where.AT_SOURCE, null)


## Emits a ping at a point of its source's 3D world.
func emit_at(ping: Ping, position: Vector3, source: Object = null) -> Ping:
	if not position.is_finite():
		_Checks.point("position", position)
		return null
	return _emit.call(ping, source, _LivePings.Where.AT_POINT_3D, position)


## Emits a ping at a point of its source's 2D world.
func emit_at_2d(ping: Ping, position: Vector2, source: Object = null) -> Ping:
	var point := _Places.from_2d(position)
	if _Checks.point("position", point):
		return _emit.call(ping, source, _LivePings.Where.AT_POINT_2D, point)
	return null


## Emits a ping with no place, which reaches everyone with a responder for it, in every world.
func broadcast(ping: Ping, source: Object = null) -> Ping:
	return _emit.call(ping, source, _LivePings.Where.NOWHERE, null)


## Like [method broadcast], but delivers one pulse before it returns: with no queue or budget, and
## also while paused, as a pause menu needs. Returns whether the ping was consumed or claimed.
func broadcast_now(ping: Ping, source: Object = null) -> bool:
	var sent := _emitting.prepare(ping) if _Checks.main_thread("broadcast_now") else null
	return sent != null and _host.stepper.send(sent, [null], source, true)


## Runs the chain of [param listener] now, or with none that of every global listener: with no range
## check, queue or budget, and also while paused. Returns whether the ping was consumed or claimed.
func send(ping: Ping, listener: Node = null, source: Object = null) -> bool:
	if listener and not _is_listener(listener) or not _Checks.main_thread("send"):
		return false
	var sent := _emitting.prepare(ping)
	var targets: Array[_Listener] = [_host.planning.listeners.of(listener) if listener else null]
	if listener and not targets[0]:  # It has never been in the tree.
		targets.clear()
	return sent != null and _host.stepper.send(sent, targets, source)


## Advances the clock and delivers what is due. Does nothing while the tree is paused.
func step(dt: float) -> void:
	# Calling the checks would take a quarter of an idle step, so they only explain.
	if not (dt >= 0.0 and dt <= _Constants.MAX_SECONDS and Thread.is_main_thread()):
		if _Checks.seconds("dt", dt):
			_Checks.main_thread("step")
	elif not (is_inside_tree() and get_tree().is_paused()):
		_host.stepper.step(dt, not auto_step)


#region Generated by methods(queue="_host.wire.queue")
## Caps the rays that a step casts for occluded pings. Pairs over the budget wait, oldest first. 0
## holds them all; -1 lifts the cap.
func set_ray_budget(rays: int) -> void:
	if _Checks.budget("rays", rays) and _Checks.main_thread("set_ray_budget"):
		var fields := {rays = rays}
		_host.wire.queue("SetRayBudget", fields)


## Caps the pulses of a step, for one category or for all. 0 holds everything; -1 lifts the cap.
## Pulses over the budget wait, and are never dropped.
func set_budget(pulses: int, category := &"") -> void:
	if _Checks.budget("pulses", pulses) and _Checks.main_thread("set_budget"):
		var fields := {pulses = pulses}
		if not category.is_empty():
			fields.category = category
		_host.wire.queue("SetBudget", fields)


#endregion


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
		_live.cancel_all(get_live(type, source))


## Cancels every live ping. Listeners and the clock stay.
func clear() -> void:
	_live.cancel_all(get_live())


## Starts afresh, as between tests: no live pings, memories, history or wakings, the clock at 0, the
## budgets of the settings, and dice that don't depend on what ran before. Listeners stay.
func reset(chance_seed: int = _Settings.read(_Settings.SEED)) -> void:
	if load("res://addons/pings/saves/restoring.gd").reset(_host, chance_seed):
		_set_budgets_of_settings()


## What the engine holds now: [code]live_pings[/code], [code]anchors[/code], [code]listeners[/code],
## [code]responders[/code], [code]handlers[/code], [code]forwards[/code], [code]components[/code],
## [code]activators[/code], those [code]awake[/code], the last step's [code]deliveries[/code],
## [code]waiting_rays[/code], the [code]backlog[/code], and in [code]categories[/code] each queue's
## [code]depth[/code], [code]longest_wait[/code], [code]refusals[/code] and [code]budget[/code].
func get_stats() -> Dictionary:
	return _host.asking.stats() if _Checks.main_thread("get_stats") else {}


## Who would get the ping if it pulsed now, in order, as [code][listener, locality][/code] pairs. It
## is at its source, or else at its own position. Nothing changes.
func preview(ping: Ping, source: Object = null) -> Array[Array]:
	if _Checks.main_thread("preview"):
		return _host.asking.preview(ping, source)
	return []


## The light on a point, from 0 to 1: [member ambient_light], plus what each [PingLight3D] gives
## through the walls. The point is in the world of [param source], whose own bodies don't shade it.
func light_at(point: Vector3, source: Node = null) -> float:
	return _light_at(point, false, source)


## Like [method light_at], for the lamps of a 2D world.
func light_at_2d(point: Vector2, source: Node = null) -> float:
	return _light_at(_Places.from_2d(point), true, source)


## Why a listener did or didn't get the latest pulse of a live or recent ping. It needs the setting
## [code]pings/debug/history[/code], which is off in release builds.
func explain(ping: Ping, listener: Node) -> PingExplanation:
	if _is_listener(listener) and _Checks.main_thread("explain"):
		return _host.asking.explain(ping, _host.planning.listeners.of(listener))
	return null


## Writes everything from now on to a file, for [code]pings replay[/code], [code]pings
## history[/code] and the Pings tab. Returns whether it began. The environment variable
## [code]PINGS_RECORD[/code] names a file to record the whole run to.
func start_recording(path: String) -> bool:
	return _recording.start(path)


## Finishes the recording, if one is running.
func stop_recording() -> void:
	_recording.stop()


## The live pings and all that hangs on them, as data for the game's own save file, which survives
## a trip through JSON. Objects are named by node path; give a spawned node the metadata
## [code]ping_key[/code], and a lambda the option [code]key[/code]. Empty after an error.
func save_state() -> Dictionary:
	return load("res://addons/pings/saves/saving.gd").save(_host)


## Replaces the live pings and the clock with those of [method save_state]. Returns an array of the
## keys that it couldn't match; or null, with nothing changed, if the save is bad. It fires
## [signal Ping.ended] and [signal PingMemory.forgotten] for what it replaces, and then
## [signal PingMemory.noticed] for loaded traces.
func load_state(data: Variant) -> Variant:
	return load("res://addons/pings/saves/loading.gd").new(_host).load_save(data)


## Writes the current scene, or [param root], as a level file for the lab, and returns whether it
## did. Await it: it takes three physics ticks, and then [param watch] seconds in which it delivers
## no pulse and finds the patrols. With 0, those come from paths alone.
func export_level(path: String, watch := 0.0, root: Node = null) -> bool:
	if not _Checks.main_thread("export_level"):
		return false
	if is_starting:
		await started
	var job: Node = load("res://addons/pings/levels/export.gd").new(_host, path, watch, root)
	add_child(job, false, Node.INTERNAL_MODE_BACK)
	await job.finished
	return job.report()


## Gives a component a name to be spawned by. [param type] is a script that extends [PingComponent],
## a scene of one, or a Python class as [code]"res://brain.py:Brain"[/code].
func register_component(component_name: StringName, type: Variant) -> void:
	_component_types.register(component_name, type)


## Makes a registered component, and adds it to [param parent].
func spawn_component(component_name: StringName, parent: Node) -> PingComponent:
	return _component_types.spawn(component_name, parent)


## The ping type that a Python file declares, for [code]on[/code] and [code]new[/code].
func get_python_type(file: String, type_name: String) -> Script:
	return _host.python.find_type(file, type_name)


func _set_budgets_of_settings() -> void:
	set_ray_budget(_Settings.read(_Settings.RAY_BUDGET))
	set_budget(_Settings.read(_Settings.BUDGET))
	var budgets: Dictionary = _Settings.read(_Settings.CATEGORY_BUDGETS)
	for category: Variant in budgets:
		if budgets[category] is int and not str(category).is_empty():
			set_budget(budgets[category], str(category))
		else:
			var given := [_Settings.CATEGORY_BUDGETS, category, budgets[category]]
			_Checks.fail('%s needs names with whole numbers, not "%s": %s.' % given)


func _light_at(point: Vector3, is_2d: bool, source: Node) -> float:
	if not (_Checks.point("point", point) and _Checks.main_thread("light_at")):
		return 0.0
	# A light gem asks from the first frame on, when the web may still be loading Python.
	return ambient_light if _host.wire.is_starting else _host.asking.light_at(point, is_2d, source)


func _is_listener(node: Node) -> bool:
	if node is PingListener3D or node is PingListener2D or node is PingGlobalListener:
		return true
	return _Checks.fail("listener must be a ping listener, not %s." % node)


func _on_started() -> void:
	_host.stepper.send_the_early_ones()
	_is_starting = false
	started.emit()


func _on_early_tick(delta: float) -> void:
	if auto_step and _host.activation.ticking_early:
		_host.activation.tick_pre_physics(delta)
