@tool
extends "../tables/registry.gd"
## All activators.

var shows_labels := false
## Those in the tree, by their parents' instance ids.
var by_parent: Dictionary[int, _Entry] = {}


func _init() -> void:
	super("Activators")


func close() -> void:
	super()
	by_parent.clear()
