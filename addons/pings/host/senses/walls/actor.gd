@tool
extends RefCounted
## Whoever is at one end of a ray, and which colliders are their own.

const _Bodies := preload("../bodies.gd")
const _Collider := preload("collider.gd")
const _Kinds := preload("../../tables/node_kinds.gd")
const _Places := preload("../../tables/places.gd")

## A listener, or a ping's source if it has one.
var node: Node
## Its end of the ray, and where that goes once it has been moved off any surface.
var place: Vector3
var open_side: Vector3
var has_looked := false
## Whether that end is a portal, whose loss stands for the door round it.
var is_at_portal := false
## Bodies round it that are no walls to it, which later rays needn't find again.
var passable: Array[RID] = []
## Bodies of its own that it found its end to be on.
var touched: Array[RID] = []

# Found when a ray first hits something.
var _root: Node
var _is_chosen := false
# Otherwise it may as well be a piece of the level as a prop.
var _is_object := true
var _is_level := false


func _init(end: Node, at: Vector3) -> void:
	node = end
	place = at
	open_side = at


## Whether a collider is never in this actor's way.
func owns(collider: _Collider) -> bool:
	if not (node and collider.node and _contains(collider.node)):
		return false
	return _is_chosen or _is_object and not collider.is_map


## Whether a collider is this actor's own where it encloses their end of the ray.
func may_be_inside(collider: _Collider) -> bool:
	if is_at_portal:
		return not collider.is_area
	if not (node and collider.node) or collider.is_area or collider.is_map:
		return false
	if _contains(collider.node) or collider.node.is_ancestor_of(node):
		return true
	var scene := node.owner
	return not (_is_object or _Places.is_level(scene)) and scene.is_ancestor_of(collider.node)


## The same for a collider that their end is on, as a prop's origin is on its base or its hinge.
func may_rest_on(collider: _Collider) -> bool:
	if is_at_portal:
		return may_be_inside(collider)
	if not (may_be_inside(collider) and _contains(collider.node)):
		return false
	if not (_Places.has_place(_root) and _root.is_inside_tree()):
		return false
	return _Places.position_of(_root).is_equal_approx(place)


func _contains(collider: Node) -> bool:
	if not _root:
		_find_root()
	return collider == _root or not _is_level and _root.is_ancestor_of(collider)


func _find_root() -> void:
	var is_listener := _Kinds.is_placed_listener(node)
	var has_body := is_listener and is_instance_valid(node.body)
	_root = node.body if has_body else _Bodies.actor_of(node)
	_is_object = _root != null
	_is_chosen = has_body or _is_object and _root.is_in_group(_Bodies.ACTOR_GROUP)
	if not _is_object:
		var is_part := is_listener or _Kinds.is_placed_emitter(node)
		_root = node.get_parent() if is_part and node.get_parent() else node
	if has_body or not _is_object:
		_is_level = _Places.is_level(_root) and not _Kinds.is_body(_root)
