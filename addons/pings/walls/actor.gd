@tool
extends RefCounted
## Whoever is at one end of a ray, and which colliders are their own.

const _Kinds := preload("kinds.gd")
const _Places := preload("../runtime/places.gd")

var _node: Node
var _root: Node
var _is_chosen := false
# Otherwise it may as well be a piece of the level as a prop.
var _is_object := true


## [param node] is a listener, or a ping's source if it has one. [param at] is its end of the ray.
func _init(node: Node, at: Vector3) -> void:
	_node = node
	if not node:
		return
	var is_listener := _Kinds.is_listener(node)
	var is_part := is_listener or node is PingEmitter3D or node is PingEmitter2D
	if is_listener and is_instance_valid(node.body):
		_root = node.body
		_is_chosen = true
		return
	_root = node
	while _root:
		_is_chosen = _root.is_in_group(_Kinds.ACTOR_GROUP)
		if _is_chosen or _moves_freely(_root):
			return
		_root = _root.get_parent()
	_root = node.get_parent() if is_part and node.get_parent() else node
	_is_object = (_Kinds.is_body(_root) or not is_part) and _stands_at(at)


## Whether a collider is never in this actor's way.
func owns(collider: Node) -> bool:
	if not (_node and collider):
		return false
	if _contains(collider):
		return _is_chosen or _is_object and not _Kinds.is_map(collider)
	return _moves_freely(collider) and collider.is_ancestor_of(_node)


## Whether a collider is this actor's own where it encloses their end of the ray.
func may_be_inside(collider: Node) -> bool:
	if _is_object or not collider or _Kinds.is_map(collider) or _Kinds.is_area(collider):
		return false
	return _contains(collider) or _Kinds.is_body(collider) and collider.is_ancestor_of(_node)


static func _moves_freely(node: Node) -> bool:
	return _Kinds.is_body(node) and not _Kinds.is_fixed(node) and not _Kinds.is_bone(node)


func _stands_at(point: Vector3) -> bool:
	if not (_Places.has_place(_root) and _root.is_inside_tree()):
		return false
	return _Places.position_of(_root).is_equal_approx(point)


func _contains(collider: Node) -> bool:
	if collider == _root:
		return true
	return _root.is_ancestor_of(collider) and (_Kinds.is_body(_root) or not _Places.is_level(_root))
