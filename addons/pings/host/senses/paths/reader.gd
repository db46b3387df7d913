@tool
extends RefCounted
## Tells the core of one kind of node that a sound's way depends on. A host has one of each kind.

const _Rays := preload("../rays.gd")
const _Tables := preload("../../tables/tables.gd")

var tables: _Tables
var rays: _Rays

# Each PingPaths, by its parent.
var _scopes: Dictionary[Node, Node]


func _init(own_tables: _Tables, own_rays: _Rays, scopes: Dictionary[Node, Node]) -> void:
	tables = own_tables
	rays = own_rays
	_scopes = scopes


## Whether it reads nodes of this one's engine class.
static func takes(_node: Node) -> bool:
	return false


## Whether what it takes is a map, and so reason enough for a PingPaths.
static func reads_maps() -> bool:
	return true


## For the editor: what is wrong with those that it takes, of the nodes in a PingPaths' scope.
static func warnings(_nodes: Array[Node], _paths: Node) -> PackedStringArray:
	return []


## Comes for each node that it takes, anywhere in the tree, while the game has a PingPaths. The node
## may have yet to be placed and filled.
func add(_node: Node) -> void:
	pass


func remove(_node: Node) -> void:
	pass


## A PingPaths has come, gone or changed, so [method scope_of] may answer differently.
func rescope() -> void:
	pass


## The game says that a map has changed, or with null any; and in which cells, or with null any.
func refresh(_map: Node, _cells: Variant) -> void:
	pass


## Comes right before the core hears of changes: in a step that isn't idle, a preview or a send.
func poll() -> void:
	pass


## For the editor: it is to be as in a game that starts now.
func forget_the_past() -> void:
	pass


## The last PingPaths has gone, and each node has been removed.
func close() -> void:
	pass


## The nearest PingPaths whose parent is this node or above it, or null.
func scope_of(node: Node) -> Node:
	while node and not _scopes.has(node):
		node = node.get_parent()
	return _scopes[node] if node else null
