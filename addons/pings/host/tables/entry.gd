@tool
extends RefCounted
## Something that has a row in the core.

## Zero until it is registered. It stays readable afterwards, for tables that are still running.
var id := 0
var is_registered := false
## Whether its row has yet to be sent.
var is_changed := false
## The registry.gd that it was registered with. That script preloads this one.
var registry: RefCounted


## Its columns in the core's Put command, without the id.
func row() -> Dictionary:
	return {}


## Has its row sent again.
func changed() -> void:
	if is_registered and not is_changed:
		registry.note_change(self)


## Takes it out of the core, with whatever hangs on it.
func remove() -> void:
	if is_registered:
		registry.unregister(self)


## Looks for a change that Godot has no signal for.
func look() -> void:
	pass


## What lets the game call [method remove].
func make_handle() -> PingHandle:
	var handle := PingHandle.new()
	handle._undo = remove
	return handle
