@tool
@icon("../icons/ping_emitter_3d.svg")
class_name PingEmitter3D
extends Node3D
## Emits copies of a preset ping from where it stands.

const _Emitter := preload("../host/emitter.gd")

## The preset. Each emit makes a copy, so changing it doesn't affect live pings.
@export var ping: Ping:
	set(value):
		ping = value
		update_configuration_warnings()
## Emits once, in the first step after it is ready.
@export var emit_on_ready := false
## The source of its pings; by default the emitter itself.
@export var source: Node


func _notification(what: int) -> void:
	_Emitter.notify(self, what)


func _get_configuration_warnings() -> PackedStringArray:
	return _Emitter.warnings(self)


## Emits a copy of [member ping] and returns it. Arguments are ignored, so that any signal can be
## connected to it.
func emit(..._ignored: Array) -> Ping:
	return _Emitter.emit_in_place(self)
