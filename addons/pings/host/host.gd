@tool
extends RefCounted
## What is behind the Pings autoload: it builds the wings, and closes them.

## A load or a reset is about to replace this machine's own pings and the clock.
signal restoring
## It has, and has moved the clock by this much.
signal restored(seconds: float)
## [member is_client] has changed.
signal role_changed

const _Activation := preload("activation/activation.gd")
const _Asking := preload("asking/asking.gd")
const _Emitting := preload("timing/emitting.gd")
const _Host := preload("host.gd")
const _LivePings := preload("timing/live_pings.gd")
const _OpenHosts := preload("base/open_hosts.gd")
const _Planning := preload("planning/planning.gd")
const _PythonComponents := preload("components/python_components.gd")
const _Senses := preload("senses/senses.gd")
const _Settings := preload("../protocol/settings.gd")
const _Stepper := preload("stepping/stepper.gd")
const _Tables := preload("tables/tables.gd")

var tables := _Tables.new()
var wire := tables.wire
var clock := tables.clock
var types := tables.types
var anchors := tables.anchors
var live := _LivePings.new(types, anchors, clock)
var emitting := _Emitting.new(live, types, _Settings.read(_Settings.MAX_LIVE_PINGS))
var senses := _Senses.new(tables)
var planning := _Planning.new(tables)
var activation := _Activation.new(tables)
var python := _PythonComponents.new(tables, emitting, activation)
var stepper := _Stepper.new(tables, emitting, planning, senses, activation, python)
var asking := _Asking.new(tables, emitting, stepper)
## Does what [code]emitting.emit[/code] does, natively if it can. It needs all four arguments.
var emit: Callable = emitting.native_emit() if anchors.is_native else emitting.emit
## The link of the game's PingNetwork, if it has one.
var network: RefCounted
## Whether that is connected to a server.
var is_client := false:
	set(value):
		if value != is_client:
			is_client = value
			role_changed.emit()
## Its minds/minds.gd, from the game's first PingMind on.
var minds: RefCounted


func _init() -> void:
	_OpenHosts.ids.append(get_instance_id())
	var settings := {
		seed = _Settings.read(_Settings.SEED),
		max_deliveries = _Settings.read(_Settings.MAX_DELIVERIES),
		history = _Settings.read(_Settings.HISTORY),
		visibility_timeout = _Settings.read(_Settings.VISIBILITY_TIMEOUT),
		region_interval = _Settings.read(_Settings.REGION_INTERVAL),
		layer_names = _Settings.layer_names(),
	}
	wire.queue("Configure", settings)


## The newest host. Null in the editor, or after one error if there is none.
static func find() -> _Host:
	return _OpenHosts.newest()


func close() -> void:
	stepper.close()
	live.close()
	python.close()
	_OpenHosts.ids.erase(get_instance_id())
	tables.close()
