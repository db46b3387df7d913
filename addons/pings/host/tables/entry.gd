@tool
extends RefCounted
## Something that has a row in the core.

## Zero until it is registered. It stays readable afterwards, for tables that are still running.
var id := 0
var is_registered := false


## Its columns in the core's Put command, without the id.
func row() -> Dictionary:
	return {}


## Has its row sent again.
func changed() -> void:
	pass


## Takes it out of the core, with whatever hangs on it.
func remove() -> void:
	pass


## What lets the game call [method remove].
func make_handle() -> PingHandle:
	var handle := PingHandle.new()
	handle._undo = remove
	return handle
