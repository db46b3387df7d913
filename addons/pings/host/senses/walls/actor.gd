@tool
extends RefCounted
## Whoever is at one end of a ray, and which colliders are their own.

## What a collider is to an actor. A related one is their own only where it encloses their end of
## the ray, and one that is their own is never in their way.
enum Tie { NONE, RELATED, OWN }

const _Bodies := preload("../bodies.gd")
const _Collider := preload("collider.gd")
const _Kinds := preload("../../tables/node_kinds.gd")
const _Places := preload("../../tables/places.gd")

## A listener, a PingLight, or a ping's source if it has one.
var node: Node
## From 1 up, and no other has had it.
var number: int
## The listener's own, if it has named one.
var body: Node

var _root: Node
var _is_lamp := false
var _is_chosen := false
# Otherwise it may as well be a piece of the level as a prop.
var _is_object := true
var _is_level := false


func _init(its_number: int, end: Node) -> void:
	number = its_number
	node = end
	if not node:
		return
	var is_listener := _Kinds.is_placed_listener(node)
	body = node.body if is_listener and is_instance_valid(node.body) else null
	_root = body if body else _Bodies.actor_of(node)
	_is_object = _root != null
	_is_chosen = body or _is_object and _root.is_in_group(_Bodies.ACTOR_GROUP)
	_is_lamp = _Kinds.extends_one_of(node, [&"PingLight3D", &"PingLight2D"])
	if not _is_object:
		var part := node.get_parent() if _is_lamp and node.get_parent() else node
		var is_part := _is_lamp or is_listener or _Kinds.is_placed_emitter(node)
		_root = part.get_parent() if is_part and part.get_parent() else part
	if body or not _is_object:
		_is_level = _Places.is_level(_root) and not _Kinds.is_body(_root)


## A Tie. A game's class of that name would hide the enum from an annotation.
func tie_to(collider: _Collider) -> int:
	var other := collider.node
	if not (node and other):
		return Tie.NONE
	var is_contained := other == _root or not _is_level and _root.is_ancestor_of(other)
	if is_contained and (_is_chosen or _is_object and not collider.is_map):
		return Tie.OWN
	var is_related := (
		is_contained or other.is_ancestor_of(node) or not _is_object and _shares_scene_with(other)
	)
	return Tie.RELATED if is_related and not (collider.is_area or collider.is_map) else Tie.NONE


## A collider has a tie only if it is at or below one of these, or above [member node].
func scopes() -> Array[Node]:
	var tops: Array[Node] = [null if _is_level else _root, null if _is_object else _own_scene()]
	return tops.filter(is_instance_valid)


## Whether a collider is their own where it encloses them. For a lamp, seats.gd decides that.
func may_be_inside(collider: _Collider) -> bool:
	return not _is_lamp and tie_to(collider) == Tie.RELATED


## Whether a point on a collider is the origin of its prop, as that is on its base or its hinge.
func may_rest_on(collider: _Collider, point: Vector3) -> bool:
	if not (may_be_inside(collider) and _Places.has_place(_root) and _root.is_inside_tree()):
		return false
	if collider.node != _root and (_is_level or not _root.is_ancestor_of(collider.node)):
		return false
	return _Places.position_of(_root).is_equal_approx(point)


func _shares_scene_with(other: Node) -> bool:
	var scene := _own_scene()
	return scene != null and scene.is_ancestor_of(other)


func _own_scene() -> Node:
	return null if _Places.is_level(node.get_owner()) else node.get_owner()
