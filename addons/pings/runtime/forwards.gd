@tool
extends "registry.gd"
## All forwards, kept up with the scene as listeners come, go and change groups.

const _Forward := preload("forward.gd")


class _Team:
	var members: Array[Node] = []
	var member_ids: Dictionary[int, bool] = {}
	var listener_ids := PackedInt64Array()
	var forwards: Dictionary[_Forward, bool] = {}
	var is_stale := true

	func go_stale() -> void:
		is_stale = true


# The forwards that look at and below a node, by its instance id.
var _watchers: Dictionary[int, Dictionary] = {}
var _teams: Dictionary[StringName, _Team] = {}


func _init() -> void:
	super("Forwards")


func add(forward: _Forward) -> void:
	register(forward)
	for root in forward.roots:
		_watchers.get_or_add(root, {})[forward] = true
	if forward.aim == _Forward.Aim.GROUP:
		if not _teams.has(forward.group):
			_teams[forward.group] = _Team.new()
		_teams[forward.group].forwards[forward] = true


func drop(forward: _Forward) -> void:
	unregister(forward)
	for root in forward.roots:
		if _watchers.has(root) and _watchers[root].erase(forward) and _watchers[root].is_empty():
			_watchers.erase(root)
	if forward.aim == _Forward.Aim.GROUP:
		_teams[forward.group].forwards.erase(forward)
		if _teams[forward.group].forwards.is_empty():
			_teams.erase(forward.group)


func close() -> void:
	super()
	_watchers.clear()
	_teams.clear()


## A listener has entered the tree or is leaving it.
func listener_moved(node: Node) -> void:
	if _watchers.is_empty() and _teams.is_empty():
		return
	while node:
		var node_id := node.get_instance_id()
		for forward: _Forward in _watchers.get(node_id, {}):
			changed(forward)
		for group in _teams:
			if _teams[group].member_ids.has(node_id):
				_teams[group].is_stale = true
		node = node.get_parent()


## Godot has no signal for joining a group, so each group that is forwarded to is polled.
func poll_groups() -> void:
	for group in _teams:
		var team := _teams[group]
		var members := (Engine.get_main_loop() as SceneTree).get_nodes_in_group(group)
		if team.is_stale or members != team.members:
			_gather(team, members)


func listeners_in(group: StringName) -> PackedInt64Array:
	return _teams[group].listener_ids


func _gather(team: _Team, members: Array[Node]) -> void:
	team.members = members
	team.is_stale = false
	team.member_ids.clear()
	var ids := PackedInt64Array()
	for member in members:
		team.member_ids[member.get_instance_id()] = true
		_Forward.collect(member, ids, team.go_stale)
	if ids != team.listener_ids:
		team.listener_ids = ids
		for forward in team.forwards:
			changed(forward)
