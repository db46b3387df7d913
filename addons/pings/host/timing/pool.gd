@tool
extends RefCounted
## What native/pool.c needs to copy the presets of one type, and the spare pings that it keeps.

const _MOST_SPARES := 2048

## The script variables that the type adds to those of Ping.
var names: Array[StringName]
## What native/pool.c notes of [member blank], to see whether the type has been reloaded.
var stamp := 0
## A ping as it is when new. Null, and nothing is pooled, if the type's own code would miss a call.
var blank: Ping
## The first [member spare_count] are pings, and the rest null.
var spares := []
var spare_count := 0


func _init(type: GDScript, own_names: Array[StringName]) -> void:
	names = own_names
	var hooks := ["_init", "_notification"]
	for name in names:  # A setter may keep what the initializer gave, which a spare has missed.
		hooks.append("@%s_setter" % name)
	var is_hook := func(method: Dictionary) -> bool: return method.name in hooks
	if not type.get_script_method_list().any(is_hook):
		blank = type.new()
		spares.resize(_MOST_SPARES)
