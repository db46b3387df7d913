extends RefCounted
## What the core doesn't know of a running scene: its nodes' paths and places, and its walls.

const _Doors := preload("../host/senses/paths/meshes/doors.gd")
const _Gathering := preload("../host/senses/walls/gathering/gathering.gd")
const _Host := preload("../host/host.gd")
const _Paths := preload("../host/senses/paths/paths.gd")
const _Places := preload("../host/tables/places.gd")
const _Visible := preload("../host/senses/sight/visible.gd")

var root: Node
## All of the tree, in its order, with the internal ones.
var nodes: Array[Node] = []
## The nodes that have a place and, at or below them, a listener, a lamp or a noise. In tree order.
var carriers: Array[Node] = []

var _host: _Host
var _paths: Dictionary[Node, String] = {}


func _init(host: _Host, own_root: Node) -> void:
	_host = host
	root = own_root
	_list(root.get_tree().root, "/root")
	var carrying := above(["Listeners", "Lights", "Noises"])
	carriers = nodes.filter(
		func(node: Node) -> bool: return carrying.has(node) and _is_placed(node)
	)


## Whether a navigation mesh is being baked on a thread.
static func is_baking(top: Node) -> bool:
	for kind: String in ["NavigationRegion3D", "NavigationRegion2D"]:
		for region in top.find_children("*", kind, true, false):
			if region.is_baking():
				return true
	return false


## From the scene's root, or else absolute.
func path_of(node: Node) -> String:
	return _paths.get(node, "")


## Those in the tree that have a row of this kind.
func with_rows(kind: String) -> Array[Node]:
	var by_node := _host.tables.registries[kind].by_node
	return nodes.filter(func(node: Node) -> bool: return by_node.has(node.get_instance_id()))


## As a set: the nodes that have a row of one of these kinds, and all above them.
func above(kinds: Array[String]) -> Dictionary[Node, bool]:
	var found: Dictionary[Node, bool] = {}
	for kind in kinds:
		for node in with_rows(kind):
			while node and not found.has(node):
				found[node] = true
				node = node.get_parent()
	return found


## The objects of the visible bodies.
func visible_bodies() -> Array[Node]:
	var bodies: Dictionary[Node, bool] = {}
	for visible in with_rows("Visibles"):
		bodies[_Visible.source_of(visible)] = true
	return bodies.keys()


## Brings the core up to date, and gives fields of pings_py/formats/levels/content.py.
func gather() -> Dictionary:
	var doors := _doors()
	for lamp in _host.senses.lights.registered():
		lamp.changed()
	carriers.map(_host.anchors.anchor_of)
	_host.tables.moving_parents.poll()
	_host.anchors.sweep(true)
	_host.stepper.flush()
	var sample := _typical_node()
	var space := _Places.space_of(sample, sample is CanvasItem)
	var colliders := _Gathering.new(_host.tables, _host.senses).of_level(space, path_of)
	_host.stepper.flush()
	return {
		scene = root.scene_file_path,
		is_2d = sample is CanvasItem,
		space = space,
		colliders = colliders,
		nodes = _node_columns(),
		paths_of_rows = _paths_of_rows().merged({doors = doors}, true),
		collision_masks = _collision_masks(),
	}


func _list(node: Node, path: String) -> void:
	nodes.append(node)
	_paths[node] = "." if node == root else path
	var unnamed := 0
	for child in node.get_children(true):
		var name := str(child.name)
		# Godot numbers these through the whole game, so the number differs from run to run.
		if name.begins_with("@"):
			unnamed += 1
			name = "@%s@%d" % [child.get_class(), unnamed]
		_list(child, name if node == root else path + "/" + name)


# One in the world that has most of the listeners, which may be a SubViewport's.
func _typical_node() -> Node:
	var candidates := with_rows("Listeners").filter(_is_placed)
	var by_space: Dictionary[int, Array] = {}
	for node: Node in candidates if candidates else nodes.filter(_is_placed):
		by_space.get_or_add(_Places.space_of(node, node is CanvasItem), []).append(node)
	var fullest := []
	for each: Array in by_space.values():
		if each.size() > fullest.size():
			fullest = each
	return fullest[0] if fullest else root


func _node_columns() -> Dictionary:
	var has_row: Dictionary[int, bool] = {}
	for kind in _host.tables.registries:
		for id in _host.tables.registries[kind].by_node:
			has_row[id] = true
	var rows: Array[Dictionary] = []
	for node in nodes:
		var anchor: RefCounted = _host.anchors.by_object.get(node.get_instance_id())
		if anchor or node == root or _is_placed(node) or has_row.has(node.get_instance_id()):
			var placed := _Places.has_place(node)
			var row := {path = _paths[node], anchor = anchor.id if anchor else 0, placed = placed}
			row.position = _Places.position_of(node) if placed else Vector3.ZERO
			row.facing = _Places.facing_of(node) if placed else Vector3.ZERO
			rows.append(row)
	return _host.wire.to_columns(rows)


func _paths_of_rows() -> Dictionary:
	var tables := {}
	for kind in _host.tables.registries:
		var paths := {}
		for entry in _host.tables.registries[kind].registered():
			var node: Variant = entry.get(&"layer" if kind == "Tiles" else &"node")
			if is_instance_valid(node) and _paths.has(node):
				paths[entry.id] = _paths[node]
		if paths:
			tables[kind.to_snake_case()] = paths
	return tables


# The path of each door's row, by its id.
func _doors() -> Dictionary:
	var paths := {}
	for poll in _host.tables.polls:
		for reader: RefCounted in poll.get_object().readers if poll.get_object() is _Paths else []:
			var rows: Dictionary = reader.put_all() if reader is _Doors else {}
			for door: Node in rows:
				for row: RefCounted in rows[door]:
					paths[row.id] = _paths[door]
	return paths


func _collision_masks() -> Dictionary:
	var masks := {}
	for body in visible_bodies():
		if body is PhysicsBody3D or body is PhysicsBody2D:
			masks[_host.anchors.anchor_of(body).id] = body.collision_mask
	return masks


static func _is_placed(node: Node) -> bool:
	return node is Node3D or node is Node2D
