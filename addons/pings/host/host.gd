@tool
extends RefCounted
## The parts behind the Pings autoload, which nodes register with.

## A load or a reset is about to replace this machine's own pings and the clock.
signal restoring
## It has, and has moved the clock by this much.
signal restored(seconds: float)

const _Anchor := preload("tables/anchor.gd")
const _Anchors := preload("tables/anchors.gd")
const _Carriers := preload("senses/carriers.gd")
const _Checks := preload("../protocol/checks.gd")
const _Clock := preload("../protocol/clock.gd")
const _Emitting := preload("timing/emitting.gd")
const _Forwards := preload("planning/forwards.gd")
const _HandlerChecks := preload("planning/handler_checks.gd")
const _Handlers := preload("planning/handlers.gd")
const _Host := preload("host.gd")
const _LivePings := preload("timing/live_pings.gd")
const _Memories := preload("senses/memories.gd")
const _NativeLibrary := preload("../bridge/native_library.gd")
const _PingTypes := preload("tables/ping_types.gd")
const _RadiusWatch := preload("planning/radius_watch.gd")
const _Rays := preload("senses/rays.gd")
const _Registry := preload("tables/registry.gd")
const _Scripts := preload("components/scripts.gd")
const _Settings := preload("../protocol/settings.gd")
const _Stepper := preload("state/stepper.gd")
const _Updates := preload("activation/updates.gd")
const _Wire := preload("../bridge/wire.gd")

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
var live := _LivePings.new(types, anchors, clock)
var emitting := _Emitting.new(live, types, _Settings.read(_Settings.MAX_LIVE_PINGS))
var handler_checks := _HandlerChecks.new()
var rooms := _Registry.new("Rooms")
var portals := _Registry.new("Portals")
var carriers := _Carriers.new()
var rays := _Rays.new()
var memories := _Memories.new(clock)
var activators := _Registry.new("Activators")
var observers := _Registry.new("Observers")
var components := _Registry.new("Components")
var scripts := _Scripts.new(wire, live, emitting, clock)
var updates := _Updates.new(activators, components, scripts)
var radius_watch := _RadiusWatch.new()
var has_native_loops := _NativeLibrary.has_loops()
## The game's PingNetwork, if it has one.
var network: Node
## In this order, because making a row can change responders and portals, and add anchors.
var registries: Array[_Registry] = [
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
var stepper := _Stepper.new(self)


func _init() -> void:
	_open_hosts.append(get_instance_id())
	(Engine.get_main_loop() as SceneTree).node_added.connect(rays.builders.note)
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
	stepper.close()
	_open_hosts.erase(get_instance_id())
	live.close()
	updates.close()
	scripts.close()
	radius_watch.close()
	for anchor: _Anchor in anchors.by_object.values():
		anchors.drop(anchor)
	for registry in registries:
		registry.close()
	wire.transport = null


## Says whether an anchor is static, and has its place read again.
func place(anchor: _Anchor, is_static: bool) -> void:
	anchor.is_static = is_static
	anchors.review(anchor)
	if is_static:
		# A node is often placed after it is added, and a send may flush in between.
		stepper.before_step.append(anchors.review.bind(anchor))
