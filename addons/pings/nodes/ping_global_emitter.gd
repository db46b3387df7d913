@tool
@icon("../icons/ping_global_emitter.svg")
class_name PingGlobalEmitter
extends Node
## Dispatches pings that have no place: through the hub, or straight to its receivers.

const _Checks := preload("../protocol/checks.gd")
const _Emitter := preload("../host/emitter.gd")
const _Host := preload("../host/host.gd")
const _Listener := preload("../host/planning/listener.gd")

## The preset that [method emit] dispatches a copy of.
@export var ping: Ping:
	set(value):
		ping = value
		update_configuration_warnings()
## Emits once, in the first step after it is ready.
@export var emit_on_ready := false
## The source of its pings; by default the emitter itself.
@export var source: Node
## With none, pings are broadcast through the hub. Otherwise they bypass it: each receiver is sent
## the ping at once, in this order, until one consumes it.
@export var receivers: Array[PingGlobalListener] = []


func _notification(what: int) -> void:
	_Emitter.notify(self, what)


func _get_configuration_warnings() -> PackedStringArray:
	return _Emitter.warnings(self) if ping or emit_on_ready else PackedStringArray()


## Dispatches a copy of [member ping] and returns it. Arguments are ignored, so that any signal can
## be connected to it.
func emit(..._ignored: Array) -> Ping:
	var copy := _Emitter.copy_preset(self)
	return dispatch(copy) if copy else null


## Dispatches any ping as [member receivers] says, and returns it; null after an error.
func dispatch(event: Ping) -> Ping:
	var host := _Host.find()
	if not host:
		return null
	if receivers.is_empty():
		return host.emitting.emit(event, _Emitter.source_of(self), host.live.Where.NOWHERE)
	var sent := host.emitting.prepare(event) if _Checks.main_thread("a wired dispatch") else null
	var targets: Array[_Listener] = []
	for receiver: Variant in receivers:
		if is_instance_valid(receiver) and host.planning.listeners.of(receiver):
			targets.append(host.planning.listeners.of(receiver))
	if sent:
		host.stepper.send(sent, targets, _Emitter.source_of(self))
	return sent
