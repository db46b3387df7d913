@tool
extends RefCounted
## Keeps the editor's core told of one scene's tiles, meshes, links and doors, by the game's own
## readers. They last from one preview to the next, so an edit costs only what it has changed.

const _Paths := preload("../../host/senses/paths/paths.gd")
const _Rays := preload("../../host/senses/rays.gd")
const _Tables := preload("../../host/tables/tables.gd")
const _Wire := preload("../../bridge/wire.gd")

# In ticks: so long that the readers, which look at their nodes in turn, look at all.
const _AN_AGE := 1 << 36

var _wire: _Wire
var _tables: _Tables
var _rays := _Rays.new()
var _paths: _Paths
var _scopes := []
# What each PingWall lets through, by the instance id of its parent.
var _walls: Dictionary[int, float] = {}


## [param nodes] are all of the scene's, its root first. It empties the core.
func _init(wire: _Wire, nodes: Array[Node]) -> void:
	_wire = wire
	_scopes = _scopes_among(nodes)
	wire.queue("session.reset", {})
	if _scopes:
		_tables = _Tables.new(wire)
		_paths = _Paths.new(_tables, _rays, nodes[0])
		nodes.filter(_is_paths).map(_paths.enter)
		_read(nodes)


func fits(wire: _Wire, nodes: Array[Node]) -> bool:
	return wire == _wire and _scopes == _scopes_among(nodes)


## After an edit.
func catch_up(nodes: Array[Node]) -> void:
	if _paths and _read(nodes):
		# A game keeps a doorway wherever its door has stood, but a designer is only placing it.
		_paths.forget_the_past()
		_tables.flush(true)


func close() -> void:
	if _paths:
		_paths.close()
		for kind in _tables.registries:
			_tables.registries[kind].close()


# Returns whether a door has changed.
func _read(nodes: Array[Node]) -> bool:
	var walls: Dictionary[int, float] = {}
	for node in nodes:
		if node is PingWall:
			var parent := node.get_parent().get_instance_id()
			walls[parent] = node.transmission
			if _walls.get(parent, -1.0) != node.transmission:
				_rays.put_wall(node)
	for parent in _walls:
		if not walls.has(parent) and is_instance_id_valid(parent):
			_rays.remove_wall(instance_from_id(parent))
	_walls = walls
	_tables.clock.ticks += _AN_AGE
	_paths.poll()
	var has_door_changed := _tables.registries.Doors.is_due
	_tables.flush(true)
	return has_door_changed


static func _scopes_among(nodes: Array[Node]) -> Array:
	var scopes := []
	for node in nodes:
		if _is_paths(node):
			scopes.append([nodes[0].get_instance_id(), node.get_instance_id(), node.wall_mask])
			scopes.append(node.get_parent().get_instance_id())
	return scopes


static func _is_paths(node: Node) -> bool:
	return node is PingPaths3D or node is PingPaths2D
