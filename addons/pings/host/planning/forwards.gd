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
	var member_ids := PackedInt64Array()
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
		_index(_watchers if looks_below else _aimers, root, forward)
	if forward.aim == _Forward.Aim.GROUP:
		if not groups.has(forward.group):
			groups[forward.group] = _Group.new()
			groups[forward.group].name = forward.group
		groups[forward.group].forwards[forward] = true
		forward.group_targets = groups[forward.group].listener_ids


func unregister(entry: _Entry) -> void:
	super(entry)
	var forward: _Forward = entry
	for root in forward.roots:
		_unindex(_watchers, root, forward)
		_unindex(_aimers, root, forward)
	if forward.aim == _Forward.Aim.GROUP:
		groups[forward.group].forwards.erase(forward)
		if groups[forward.group].forwards.is_empty():
			_let_go_of_members(groups[forward.group])
			groups.erase(forward.group)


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
	_let_go_of_members(group)
	group.members = members
	group.is_stale = false
	for member in members:
		group.member_ids.append(member.get_instance_id())
		_index(_watchers, member.get_instance_id(), group)
	var ids := _listeners.ids_of(_Forward.search(members, _Forward.Aim.GROUP, group.changed))
	if ids != group.listener_ids:
		group.listener_ids = ids
		for forward in group.forwards:
			forward.group_targets = ids
			forward.changed()


func _let_go_of_members(group: _Group) -> void:
	for member_id in group.member_ids:
		_unindex(_watchers, member_id, group)
	group.member_ids.clear()


static func _index(by_id: Dictionary[int, Dictionary], node_id: int, item: RefCounted) -> void:
	by_id.get_or_add(node_id, {})[item] = true


static func _unindex(by_id: Dictionary[int, Dictionary], node_id: int, item: RefCounted) -> void:
	if by_id.has(node_id) and by_id[node_id].erase(item) and by_id[node_id].is_empty():
		by_id.erase(node_id)
