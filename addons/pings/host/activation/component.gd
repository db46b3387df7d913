@tool
extends "../tables/entry.gd"
## A component's row, and the votes that the core has given it.

const _Host := preload("../host.gd")

const SLOT_COUNT := 4
const SLOT_FLAGS := 0b1111
const PRE_PHYSICS_FLAG := 1 << 4
const ACTIVE_FLAG := 1 << 5
const AI_ACTIVE_FLAG := 1 << 6

var node: Node
var flags := 0
var is_in_tree := false
## Whether its callbacks are Python's, and are run in batches.
var is_python := false

var _host: _Host


func _init(own_node: Node) -> void:
	node = own_node


func notify(what: int) -> void:
	if Engine.is_editor_hint():
		return
	if what == Node.NOTIFICATION_ENTER_TREE or what == Node.NOTIFICATION_EXIT_TREE:
		is_in_tree = what == Node.NOTIFICATION_ENTER_TREE
		if is_in_tree and not _host:
			_host = _Host.find()
			if _host:
				_host.components.register(self)
		changed()
	elif what == Object.NOTIFICATION_PREDELETE and is_registered:
		_host.components.unregister(self)
		_host.updates.forget(self)


func changed() -> void:
	if is_registered:
		_host.components.changed(self)


func row() -> Dictionary:
	return {
		name = str(node.name),
		anchor = _host.anchors.anchor_of(node.get_parent()).id if is_in_tree else 0,
		conditions = node.slot_0 | node.slot_1 << 8 | node.slot_2 << 16 | node.slot_3 << 24,
		ignores_ai = node.ignores_ai,
		pre_physics = node.pre_physics,
	}
