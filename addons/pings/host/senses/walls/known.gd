@tool
extends RefCounted
## The colliders and actors that rays have met, each kept until the scene changes round it.
##
## All that is kept follows from a node's ancestors, the PingWalls, the listeners and the actors'
## group. Shapes and places change unannounced, so nothing is kept of those.

const _Actor := preload("actor.gd")
const _Bodies := preload("../bodies.gd")
const _Collider := preload("collider.gd")
const _Kinds := preload("../../tables/node_kinds.gd")

## By their nodes' instance ids. All with no node share one.
var colliders: Dictionary[int, _Collider] = {}
## Changes whenever a collider is forgotten, or one that levels are built from is added.
var version := 0

var _sense: int
var _transmissions: Dictionary[int, float]
var _actors_made := 1
var _actors: Dictionary[Node, _Actor] = {}
# The nodes that listeners have named as their bodies.
var _bodies: Dictionary[Node, bool] = {}
var _nobody := _Actor.new(1, null)
var _chosen: Array[Node] = []
var _tree := Engine.get_main_loop() as SceneTree


## For one RaySense. Call [method forget_colliders] when [param transmissions] change.
func _init(transmissions: Dictionary[int, float], sense: int) -> void:
	_sense = sense
	_transmissions = transmissions
	_tree.node_added.connect(_on_node_added)
	_tree.node_removed.connect(_on_node_removed)
	_tree.node_renamed.connect(forget_colliders.unbind(1))


func forget_colliders() -> void:
	colliders.clear()
	version += 1


## Call it when a listener names another body.
func forget_actors() -> void:
	_actors.clear()
	_bodies.clear()
	forget_colliders()  # With their verdicts.


## Godot has no signal for a node that joins or leaves a group.
func poll_group() -> void:
	if _chosen or _tree.has_group(_Bodies.ACTOR_GROUP):
		var chosen := _tree.get_nodes_in_group(_Bodies.ACTOR_GROUP)
		if chosen != _chosen:
			_chosen = chosen
			forget_actors()


func collider_of(id: int) -> _Collider:
	if colliders.has(id):
		return colliders[id]
	var collider := _Collider.new(instance_from_id(id) as Node, _transmissions, _sense)
	if collider.node.is_inside_tree() if collider.node else id == 0:
		colliders[id] = collider
	# Its TileSet may gain or lose a layer of custom data.
	if collider.is_map and collider.node is Node2D:
		var changed: Signal = collider.node.changed
		if not changed.is_connected(forget_colliders):
			changed.connect(forget_colliders)
	return collider


func actor_of(node: Node) -> _Actor:
	if not node:
		return _nobody
	if _actors.has(node):
		return _actors[node]
	_actors_made += 1
	var actor := _Actor.new(_actors_made, node)
	if actor.body:
		_bodies[actor.body] = true
	if node.is_inside_tree() and (not actor.body or actor.body.is_inside_tree()):
		_actors[node] = actor
	return actor


# A listener makes a character of a rigid body, and may take a free index.
func _on_node_added(node: Node) -> void:
	if _bodies.has(node) or _Kinds.is_placed_listener(node):
		forget_actors()
	elif _Kinds.is_fixed(node):
		version += 1


func _on_node_removed(node: Node) -> void:
	_actors.erase(node)
	version += int(colliders.erase(node.get_instance_id()))
	_on_node_added(node)
