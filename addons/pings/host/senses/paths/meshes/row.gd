@tool
extends "../../../tables/entry.gd"
## A row that is simply given its columns.

var columns := {}


## Registers it, if it isn't yet.
func put(into: RefCounted, new_columns: Dictionary) -> void:
	if not is_registered:
		into.register(self)
	elif new_columns != columns:
		changed()
	columns = new_columns


func row() -> Dictionary:
	return columns.duplicate()
