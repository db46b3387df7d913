@tool
extends RefCounted
## Whose a mind is, and which listeners are that actor's. It works in the editor too.

const _Bodies := preload("../senses/bodies.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Places := preload("../tables/places.gd")


## The character round a mind, within its own scene; or else the nearest node above it that has a
## place or is a scene's root.
static func of(mind: Node) -> Node:
	var holder := mind.get_parent()
	while holder and not (_Places.has_place(holder) or _is_actor(holder) or holder.scene_file_path):
		holder = holder.get_parent()
	if not holder:
		return mind.get_parent()
	if _Kinds.is_placed_listener(holder):
		holder = _Bodies.body_of(holder)
	var above := holder
	while above and not _is_actor(above) and above.scene_file_path.is_empty():
		above = above.get_parent()
	return above if above and _is_actor(above) else holder


## Whether an actor is a whole level, in which not every ping is the mind's own.
static func is_level(actor: Node) -> bool:
	return _Places.is_level(actor) and not (_Kinds.is_body(actor) or _is_actor(actor))


## Whose pings are a mind's own, and who tells its reports. A whole level is no such body.
static func body_of(mind: Node, actor: Node) -> Node:
	return actor if actor and not is_level(actor) else mind


## The mind's own list, or else the listeners below its actor that are no other actor's.
static func listeners_of(mind: Node) -> Array:
	if mind.listeners:
		return ([] + mind.listeners).filter(is_listener)
	var found := []
	var actor := of(mind)
	var thinkers: Dictionary[Node, bool] = {}
	_search(actor, found, thinkers)
	return found.filter(_belongs_to.bind(actor, thinkers))


## Whether an item of a mind's list is one. It may be empty, or have been freed.
static func is_listener(item: Variant) -> bool:
	return is_instance_valid(item) and _Kinds.is_listener(item)


static func _is_actor(node: Node) -> bool:
	return node.is_in_group(_Bodies.ACTOR_GROUP) or _Kinds.moves_freely(node)


static func _search(node: Node, listeners: Array, thinkers: Dictionary[Node, bool]) -> void:
	if _Kinds.is_placed_listener(node):
		listeners.append(node)
	elif _Kinds.extends_one_of(node, [&"PingMind"]):
		thinkers[of(node)] = true
	for child in node.get_children():
		_search(child, listeners, thinkers)


static func _belongs_to(listener: Node, actor: Node, thinkers: Dictionary[Node, bool]) -> bool:
	var node: Node = listener.body if is_instance_valid(listener.body) else listener
	while node and node != actor and not (_is_actor(node) or thinkers.has(node)):
		node = node.get_parent()
	return node == actor
