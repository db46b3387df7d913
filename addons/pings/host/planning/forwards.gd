@tool
extends "../tables/registry.gd"
## All forwards, kept up with the scene as listeners come, go and change groups.

const _Forward := preload("forward.gd")
const _Listener := preload("listener.gd")

const _NONE := {}


class _Team:
	var group: StringName
	var members: Array[Node] = []
	var member_ids := PackedInt64Array()
	var listener_ids := PackedInt64Array()
	var forwards: Dictionary[_Forward, bool] = {}
	var is_stale := true

	func go_stale() -> void:
		is_stale = true


# By a node's instance id: the forwards that look below it, and those that aim at it as a listener.
var _watchers: Dictionary[int, Dictionary] = {}
var _aimers: Dictionary[int, Dictionary] = {}
var _teams: Dictionary[StringName, _Team] = {}
# The teams that a node was in when they were last polled, by its instance id.
var _teams_of: Dictionary[int, Dictionary] = {}


func _init() -> void:
	super("Forwards")


func add(forward: _Forward) -> void:
	register(forward)
	for root in forward.roots:
		var is_listener := _Listener.is_listener(instance_from_id(root))
		var looks_below := forward.aim == _Forward.Aim.BELOW or not is_listener
		_index(_watchers if looks_below else _aimers, root, forward)
	if forward.aim == _Forward.Aim.GROUP:
		if not _teams.has(forward.group):
			_teams[forward.group] = _Team.new()
			_teams[forward.group].group = forward.group
		_teams[forward.group].forwards[forward] = true


func drop(forward: _Forward) -> void:
	unregister(forward)
	for root in forward.roots:
		_unindex(_watchers, root, forward)
		_unindex(_aimers, root, forward)
	if forward.aim == _Forward.Aim.GROUP:
		_teams[forward.group].forwards.erase(forward)
		if _teams[forward.group].forwards.is_empty():
			_let_go_of_members(_teams[forward.group])
			_teams.erase(forward.group)


func close() -> void:
	super()
	_watchers.clear()
	_aimers.clear()
	_teams.clear()
	_teams_of.clear()


## A listener has entered the tree or is leaving it.
func listener_moved(node: Node) -> void:
	for forward: _Forward in _aimers.get(node.get_instance_id(), _NONE):
		changed(forward)
	if _watchers.is_empty() and _teams_of.is_empty():
		return
	while node:
		var node_id := node.get_instance_id()
		for forward: _Forward in _watchers.get(node_id, _NONE):
			changed(forward)
		for team: _Team in _teams_of.get(node_id, _NONE):
			team.is_stale = true
		node = node.get_parent()


## Godot has no signal for joining a group, so each group that is forwarded to is polled.
func poll_groups() -> void:
	if not _teams.is_empty():
		_poll(_teams.values())


## Polls only the groups that a send to [param listener] can reach. [param listeners] are by slot.
func poll_chain(listener: _Listener, listeners: Array[_Entry]) -> void:
	if _teams.is_empty():
		return
	var pending := listener.forwards.keys()
	var seen := {}
	while not pending.is_empty():
		var forward: _Forward = pending.pop_back()
		var team: _Team = _teams.get(forward.group)
		var aim: RefCounted = team if team else forward
		if seen.has(aim):
			continue
		seen[aim] = true
		if team:
			_poll([team])
		for id in forward.targets():
			var target: _Listener = listeners[id & INDEX_MASK]
			if target:
				pending.append_array(target.forwards.keys())


func listeners_in(group: StringName) -> PackedInt64Array:
	return _teams[group].listener_ids


func _poll(teams: Array) -> void:
	var tree := Engine.get_main_loop() as SceneTree
	for team: _Team in teams:
		if team.is_stale or tree.get_nodes_in_group(team.group) != team.members:
			_gather(team, tree.get_nodes_in_group(team.group))


func _gather(team: _Team, members: Array[Node]) -> void:
	_let_go_of_members(team)
	team.members = members
	team.is_stale = false
	var ids := PackedInt64Array()
	for member in members:
		team.member_ids.append(member.get_instance_id())
		_index(_teams_of, member.get_instance_id(), team)
		_Forward.collect(member, ids, team.go_stale)
	if ids != team.listener_ids:
		team.listener_ids = ids
		for forward in team.forwards:
			changed(forward)


func _let_go_of_members(team: _Team) -> void:
	for member_id in team.member_ids:
		_unindex(_teams_of, member_id, team)
	team.member_ids.clear()


static func _index(by_node: Dictionary[int, Dictionary], node_id: int, item: RefCounted) -> void:
	by_node.get_or_add(node_id, {})[item] = true


static func _unindex(by_node: Dictionary[int, Dictionary], node_id: int, item: RefCounted) -> void:
	if by_node.has(node_id) and by_node[node_id].erase(item) and by_node[node_id].is_empty():
		by_node.erase(node_id)
