@tool
extends "../tables/registry.gd"
## All forwards, kept up with the scene as listeners come, go and change groups.

const _Chain := preload("chain.gd")
const _Forward := preload("forward.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Registry := preload("../tables/registry.gd")

const _NONE := {}


class _Group:
	extends "../tables/entry.gd"

	var name: StringName
	var members: Array[Node] = []
	# The members' instance ids, which outlast them.
	var roots := PackedInt64Array()
	var listener_ids := PackedInt64Array()
	var forwards: Dictionary[_Forward, bool] = {}
	var is_stale := true

	func changed() -> void:
		is_stale = true


## Those that are forwarded to, by name.
var groups: Dictionary[StringName, _Group] = {}

var _listeners: _Registry
# By a node's instance id: the forwards and groups that look below it, and the forwards that aim at
# it as a listener.
var _watchers: Dictionary[int, Dictionary] = {}
var _aimers: Dictionary[int, Dictionary] = {}


func _init(listeners: _Registry) -> void:
	super("Forwards")
	_listeners = listeners


func register(entry: _Entry) -> void:
	super(entry)
	var forward: _Forward = entry
	for root in forward.roots:
		var is_listener := _Kinds.is_listener(instance_from_id(root))
		var looks_below := forward.aim == _Forward.Aim.BELOW or not is_listener
		(_watchers if looks_below else _aimers).get_or_add(root, {})[forward] = true
	if forward.aim == _Forward.Aim.GROUP:
		var group: _Group = groups.get_or_add(forward.group, _Group.new())
		group.name = forward.group
		group.forwards[forward] = true
		forward.group_targets = group.listener_ids


func unregister(entry: _Entry) -> void:
	super(entry)
	var forward: _Forward = entry
	_forget_roots(forward, forward.roots)
	var group: _Group = groups.get(forward.group)
	if group and group.forwards.erase(forward) and group.forwards.is_empty():
		_forget_roots(group, group.roots)
		groups.erase(group.name)


func close() -> void:
	super()
	_watchers.clear()
	_aimers.clear()
	groups.clear()


## Godot has no signal for joining a group, so each group that is forwarded to is polled.
func poll_groups() -> void:
	groups.values().map(_poll)


## Polls only the groups that a send to [param listener] can reach.
func poll_chain(listener: _Chain) -> void:
	if groups.is_empty():
		return
	var pending := listener.forwards.keys()
	var seen := {}
	while not pending.is_empty():
		var forward: _Forward = pending.pop_back()
		var group: _Group = groups.get(forward.group)
		var aim: RefCounted = group if group else forward
		if seen.has(aim):
			continue
		seen[aim] = true
		if group:
			_poll(group)
		for id in forward.targets():
			var target: _Chain = _listeners.entries[id & _Constants.INDEX_MASK]
			if target:
				pending.append_array(target.forwards.keys())


## A listener has entered the tree or is leaving it.
func listener_moved(node: Node) -> void:
	for forward: _Forward in _aimers.get(node.get_instance_id(), _NONE):
		forward.changed()
	while node and _watchers:
		for watcher: _Entry in _watchers.get(node.get_instance_id(), _NONE):
			watcher.changed()
		node = node.get_parent()


func _poll(group: _Group) -> void:
	var members := (Engine.get_main_loop() as SceneTree).get_nodes_in_group(group.name)
	if not group.is_stale and members == group.members:
		return
	_forget_roots(group, group.roots)
	group.roots.clear()
	group.members = members
	group.is_stale = false
	for member in members:
		group.roots.append(member.get_instance_id())
		_watchers.get_or_add(member.get_instance_id(), {})[group] = true
	var ids := _listeners.ids_of(_Forward.search(members, _Forward.Aim.GROUP, group.changed))
	if ids != group.listener_ids:
		group.listener_ids = ids
		for forward in group.forwards:
			forward.group_targets = ids
			forward.changed()


func _forget_roots(watcher: _Entry, roots: PackedInt64Array) -> void:
	for by_root: Dictionary in [_watchers, _aimers]:
		for root in roots:
			if by_root.has(root) and by_root[root].erase(watcher) and by_root[root].is_empty():
				by_root.erase(root)
