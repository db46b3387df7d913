@tool
extends "../tables/entry.gd"
## One forward from a listener, to whichever listeners it finds in the scene at the time.

enum Aim {
	NODES,  ## Each node if it is a listener, and otherwise the listeners below it.
	BELOW,  ## The listeners below the forwarder.
	GROUP,  ## As NODES, for the members of a group.
}

const _Checks := preload("../../protocol/checks.gd")
const _Forward := preload("forward.gd")
const _Host := preload("../host.gd")
const _Listener := preload("listener.gd")
const _PingTypes := preload("../tables/ping_types.gd")

var aim: int
## A forward that is switched off keeps its place among the others.
var is_enabled := true:
	set(value):
		is_enabled = value
		changed()
var group: StringName
## The instance ids of the nodes at and below which it looks, unless it aims at a group.
var roots := PackedInt64Array()
var handle := PingHandle.new()

var _host: _Host
var _listener: _Listener
var _type_ids := PackedInt64Array()
var _shields: bool


## [param target] is an array of nodes, nothing or a group's name. Returns null after an error.
static func make(
	from: _Listener, at: int, target: Variant, types: Array, shields: bool
) -> _Forward:
	var host := _Host.find()
	if not (host and _Checks.main_thread("forward_to") and _check(from, at, target, types)):
		return null
	var forward := _Forward.new()
	forward._host = host
	forward._listener = from
	forward._shields = shields
	forward._type_ids = PackedInt64Array(types.map(host.types.id_of))
	forward.aim = at
	forward.handle._undo = forward.remove
	match at:
		Aim.NODES:
			for node: Node in target:
				forward.roots.append(node.get_instance_id())
			if target.size() == 1:
				host.anchors.anchor_of(target[0]).dependents[forward] = true
		Aim.BELOW:
			forward.roots.append(from.node_id)
		Aim.GROUP:
			forward.group = target
	from.forwards[forward] = true
	host.forwards.add(forward)
	return forward


## Appends the ids of the listeners at or below a node, in tree order, and connects
## [param on_reorder] to whatever could change that order.
static func collect(
	node: Node, ids: PackedInt64Array, on_reorder: Callable, look_past_listener := false
) -> void:
	var listener := _Listener.of(node)
	if listener and listener.is_registered:
		ids.append(listener.id)
	if look_past_listener or not listener:
		if node.get_child_count() > 1 and not node.child_order_changed.is_connected(on_reorder):
			node.child_order_changed.connect(on_reorder)
		for child in node.get_children():
			collect(child, ids, on_reorder, true)


func is_from(listener: _Listener) -> bool:
	return is_registered and listener == _listener


func changed() -> void:
	_host.forwards.changed(self)


func remove() -> void:
	_listener.forwards.erase(self)
	if not is_registered:
		return
	_host.forwards.drop(self)
	if aim == Aim.NODES and roots.size() == 1 and _host.anchors.by_object.has(roots[0]):
		_host.anchors.by_object[roots[0]].dependents.erase(self)


## The ids of the listeners that it forwards to; for a group, as of its last poll.
func targets() -> PackedInt64Array:
	var ids := _host.forwards.listeners_in(group) if aim == Aim.GROUP else PackedInt64Array()
	for root in roots:
		if is_instance_id_valid(root):
			collect(instance_from_id(root), ids, changed, aim == Aim.BELOW)
	return ids


func row() -> Dictionary:
	var forwarder := _listener.id if is_enabled else 0
	return {listener = forwarder, targets = targets(), types = _type_ids, shields = _shields}


static func _check(from: _Listener, at: int, target: Variant, types: Array) -> bool:
	if at == Aim.GROUP and not _Checks.named("group", target):
		return false
	if at == Aim.NODES:
		for node: Variant in target:
			if not is_instance_valid(node):
				return _Checks.fail("other must be a listener, or a node with listeners below it.")
			if node == from.node:
				return _Checks.fail("other is %s itself; forward_below may be meant." % node.name)
	return types.all(func(type: Variant) -> bool: return _PingTypes.check("each of types", type))
