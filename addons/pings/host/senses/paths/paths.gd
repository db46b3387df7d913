@tool
extends RefCounted
## While a game has a PingPaths, hands the nodes that come and go to the readers that take them.

const _OpenHosts := preload("../../base/open_hosts.gd")
const _Paths := preload("paths.gd")
const _Rays := preload("../rays.gd")
const _Reader := preload("reader.gd")
const _Tables := preload("../../tables/tables.gd")

const _READERS: Array[GDScript] = [
	preload("tiles/layers.gd"),
	preload("meshes/regions.gd"),
	preload("meshes/grid_maps.gd"),
	preload("meshes/links.gd"),
	preload("meshes/doors.gd"),
]

const _NO_MAP := (
	"It has no map to read. Put it under a NavigationRegion, a TileMapLayer or a GridMap,"
	+ " or under a node that has those below it."
)

var readers: Array[_Reader] = []

var _tables: _Tables
var _root: Node
var _nodes: Array[Node] = []
var _scopes: Dictionary[Node, Node] = {}
var _reader_of: Dictionary[Node, _Reader] = {}
# By the name of an engine class. Null for one that no reader takes.
var _reader_for: Dictionary[String, _Reader] = {}
var _is_rescoped := false
var _tree := Engine.get_main_loop() as SceneTree


## It reads what is at or below [param root].
func _init(tables: _Tables, rays: _Rays, root: Node) -> void:
	_tables = tables
	_root = root
	for kind in _READERS:
		readers.append(kind.new(tables, rays, _scopes))
	tables.polls.append(poll)
	_tree.node_added.connect(_on_node_added)
	_tree.node_removed.connect(_on_node_removed)
	for node: Node in [root] + root.find_children("*", "", true, false):
		if _reader_for.get(node.get_class(), true):
			_on_node_added(node)


## For a PingPaths that enters the tree. Null in the editor, or if there is no host.
static func join(node: Node) -> _Paths:
	var tables := _Tables.find()
	if not tables:
		return null
	var paths: _Paths
	for each in tables.polls:
		if each.get_object() is _Paths:
			paths = each.get_object()
	if not paths:
		paths = _Paths.new(tables, _OpenHosts.newest().senses.rays, node.get_tree().root)
	paths.enter(node)
	return paths


static func warnings(node: Node) -> PackedStringArray:
	var below: Array[Node] = [node.get_parent()]
	below.append_array(node.get_parent().find_children("*", "", true, false))
	var found := PackedStringArray()
	var has_map := false
	for kind in _READERS:
		var taken: Array[Node] = below.filter(kind.takes)
		if taken:
			has_map = has_map or kind.reads_maps()
			found.append_array(kind.warnings(taken, node))
	return found if has_map else PackedStringArray([_NO_MAP])


func enter(node: Node) -> void:
	_nodes.append(node)
	_scopes[node.get_parent()] = node
	rescope()


func leave(node: Node) -> void:
	_nodes.erase(node)
	_scopes.erase(node.get_parent())
	for other in _nodes:
		_scopes[other.get_parent()] = other
	rescope()
	if _nodes.is_empty():
		close()


func close() -> void:
	_reader_of.keys().map(_on_node_removed)
	for reader in readers:
		reader.close()
	_tree.node_added.disconnect(_on_node_added)
	_tree.node_removed.disconnect(_on_node_removed)
	_tables.polls.erase(poll)


func forget_the_past() -> void:
	for reader in readers:
		reader.forget_the_past()


func rescope() -> void:
	_is_rescoped = true


func refresh(map: Node, cells: Variant) -> void:
	for reader in readers:
		reader.refresh(map, cells)


func poll() -> void:
	if _is_rescoped:
		_is_rescoped = false
		for reader in readers:
			reader.rescope()
	for reader in readers:
		reader.poll()


func _on_node_added(node: Node) -> void:
	var kind := node.get_class()
	if not _reader_for.has(kind):
		var takers := readers.filter(func(each: _Reader) -> bool: return each.takes(node))
		_reader_for[kind] = takers[0] if takers else null
	if _reader_for[kind] and _is_within(node) and not _reader_of.has(node):
		_reader_of[node] = _reader_for[kind]
		_reader_of[node].add(node)


func _is_within(node: Node) -> bool:
	if not (is_instance_valid(_root) and node.is_inside_tree()):
		return false
	return node == _root or _root.is_ancestor_of(node)


func _on_node_removed(node: Node) -> void:
	if _reader_of.has(node):
		_reader_of[node].remove(node)
		_reader_of.erase(node)
