@tool
extends "../tables/entry.gd"
## One forward from a listener, to whichever listeners it finds in the scene at the time.

enum Aim {
	NODES,  ## Each node if it is a listener, and otherwise the listeners below it.
	BELOW,  ## The listeners below the forwarder.
	GROUP,  ## As NODES, for the members of a group.
}

const _Anchor := preload("../tables/anchor.gd")
const _Chain := preload("chain.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Forward := preload("forward.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Tables := preload("../tables/tables.gd")

var aim: int
## A forward that is switched off keeps its place among the others.
var is_enabled := true:
	set(value):
		is_enabled = value
		changed()
var group: StringName
## The ids of the listeners in that group, as of its last poll.
var group_targets := PackedInt64Array()
## The instance ids of the nodes at and below which it looks, unless it aims at a group.
var roots := PackedInt64Array()

var _tables: _Tables
var _listener: _Chain
# The anchor of its one node, with which it goes; or null.
var _only_root: _Anchor
var _type_ids := PackedInt64Array()
var _shields: bool


## [param target] is an array of nodes, nothing or a group's name. Returns null after an error.
static func make(from: _Chain, at: int, target: Variant, types: Array, shields: bool) -> _Forward:
	var tables := _Tables.find()
	if not (tables and _Checks.main_thread("forward_to") and _check(from, at, target, types)):
		return null
	var forward := _Forward.new()
	forward._tables = tables
	forward._listener = from
	forward._shields = shields
	forward._type_ids = PackedInt64Array(types.map(tables.types.id_of))
	forward.aim = at
	match at:
		Aim.NODES:
			for node: Node in target:
				forward.roots.append(node.get_instance_id())
			if target.size() == 1:
				forward._only_root = tables.anchors.anchor_of(target[0])
				forward._only_root.dependents.set(forward, true)
		Aim.BELOW:
			forward.roots.append(from.node_id)
		Aim.GROUP:
			forward.group = target
	from.forwards.set(forward, true)
	tables.registries.Forwards.register(forward)
	return forward


## The listener nodes that a forward with this aim finds from these roots, in order. It works in the
## editor too. [param on_reorder] is connected to whatever could change that order.
static func search(from: Array, at: int, on_reorder := Callable()) -> Array[Node]:
	var found: Array[Node] = []
	for root: Variant in from:
		if not is_instance_valid(root):
			continue
		if at != Aim.BELOW and _Kinds.is_listener(root):
			found.append(root)
		else:
			_search_below(root, found, on_reorder)
	return found


func is_from(listener: _Chain) -> bool:
	return is_registered and listener == _listener


func remove() -> void:
	_listener.forwards.erase(self)
	if _only_root:
		_only_root.dependents.erase(self)
	super()


## The ids of the listeners that it forwards to.
func targets() -> PackedInt64Array:
	if aim == Aim.GROUP:
		return group_targets
	var found := search(Array(roots).map(instance_from_id), aim, changed)
	return _tables.registries.Listeners.ids_of(found)


func row() -> Dictionary:
	var forwarder := _listener.id if is_enabled else 0
	return {listener = forwarder, targets = targets(), types = _type_ids, shields = _shields}


static func _search_below(node: Node, found: Array[Node], on_reorder: Callable) -> void:
	var reordered := node.child_order_changed
	if on_reorder and node.get_child_count() > 1 and not reordered.is_connected(on_reorder):
		reordered.connect(on_reorder)
	for child in node.get_children():
		if _Kinds.is_listener(child):
			found.append(child)
		_search_below(child, found, on_reorder)


static func _check(from: _Chain, at: int, target: Variant, types: Array) -> bool:
	if at == Aim.GROUP and not _Checks.named("group", target):
		return false
	if at == Aim.NODES:
		for node: Variant in target:
			if not is_instance_valid(node):
				return _Checks.fail("other must be a listener, or a node with listeners below it.")
			if node == from.node:
				return _Checks.fail("other is %s itself; forward_below may be meant." % node.name)
	return types.all(func(type: Variant) -> bool: return _PingTypes.check("each of types", type))
