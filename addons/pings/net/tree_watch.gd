@tool
extends RefCounted
## Tells whether any node has come, gone or been renamed. Otherwise no path needs checking.

var has_changed := true


## Returns [member has_changed], and clears it.
func take_change() -> bool:
	var tree := Engine.get_main_loop() as SceneTree
	if not tree.tree_changed.is_connected(_on_tree_changed):
		tree.tree_changed.connect(_on_tree_changed, CONNECT_ONE_SHOT)
	var had_changed := has_changed
	has_changed = false
	return had_changed


func _on_tree_changed() -> void:
	has_changed = true
