@tool
extends RefCounted
## Something that has a row in the core.

## Zero until it is registered. It stays readable afterwards, for tables that are still running.
var id := 0
var is_registered := false


## Its columns in the core's Put command, without the id.
func row() -> Dictionary:
	return {}
