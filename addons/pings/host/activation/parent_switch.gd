@tool
extends RefCounted
## Disables an activator's parent and gives its process mode back, unless the game has pooled it.
##
## Godot shows nothing when a disabled node is disabled again. So a sleeper counts as pooled once
## the game has hidden it, which pools do too.

# Both are kept on the parent, so that a copy of a sleeper has them too.
const _MODE_WHEN_AWAKE := &"_pings_mode_when_awake"
const _WAS_SHOWN_ASLEEP := &"_pings_was_shown_asleep"

# The parent that was disabled for this sleep, by instance id. It has no metadata if the game has
# since overruled that with a mode of its own.
var _parent_id := 0


## Whether the game, and not sleep alone, has disabled a node or the ancestor that it inherits from.
static func is_pooled(node: Node) -> bool:
	while node:
		var mode := node.process_mode
		if mode == Node.PROCESS_MODE_DISABLED and not _was_hidden_asleep(node):
			mode = node.get_meta(_MODE_WHEN_AWAKE, mode)
		if mode != Node.PROCESS_MODE_INHERIT:
			return mode == Node.PROCESS_MODE_DISABLED
		node = node.get_parent()
	return false


## Takes charge of a parent that was copied or packed in its sleep.
func adopt(parent: Node) -> void:
	if parent.has_meta(_MODE_WHEN_AWAKE):
		_parent_id = parent.get_instance_id()


## Catches up with what the game has done to the parent.
func notice() -> void:
	var parent := instance_from_id(_parent_id) as Node
	if not parent:
		return
	var is_disabled := parent.process_mode == Node.PROCESS_MODE_DISABLED
	if not parent.has_meta(_MODE_WHEN_AWAKE):
		_parent_id = 0 if is_disabled else _parent_id
	elif not is_disabled:
		if parent.process_mode == parent.get_meta(_MODE_WHEN_AWAKE):
			_parent_id = 0  # It is back from a pool, and may sleep again.
		_unmark(parent)
	elif _is_shown(parent):
		parent.set_meta(_WAS_SHOWN_ASLEEP, true)


func stop(parent: Node) -> void:
	notice()
	if not _parent_id and parent.process_mode != Node.PROCESS_MODE_DISABLED:
		_parent_id = parent.get_instance_id()
		parent.set_meta(_MODE_WHEN_AWAKE, parent.process_mode)
		parent.process_mode = Node.PROCESS_MODE_DISABLED
		notice()


## A parent that was hidden in its sleep has to be shown first.
func restart() -> void:
	notice()
	var parent := instance_from_id(_parent_id) as Node
	if not (parent and _was_hidden_asleep(parent)):
		let_go()


## For good: a parent that was hidden in its sleep stays disabled.
func let_go() -> void:
	notice()
	var parent := instance_from_id(_parent_id) as Node
	_parent_id = 0
	if parent and parent.has_meta(_MODE_WHEN_AWAKE):
		var mode: Node.ProcessMode = parent.get_meta(_MODE_WHEN_AWAKE)
		var stays_off := _was_hidden_asleep(parent)
		_unmark(parent)
		if not stays_off:
			parent.process_mode = mode


static func _is_shown(node: Node) -> bool:
	return is_same(node.get(&"visible"), true)


static func _was_hidden_asleep(node: Node) -> bool:
	return node.has_meta(_WAS_SHOWN_ASLEEP) and not _is_shown(node)


static func _unmark(parent: Node) -> void:
	parent.remove_meta(_MODE_WHEN_AWAKE)
	parent.remove_meta(_WAS_SHOWN_ASLEEP)
