@tool
extends RefCounted
## Which object in the scene a node belongs to.

const _Kinds := preload("../tables/node_kinds.gd")
const _Places := preload("../tables/places.gd")

## Makes a node the object of all that is below it.
const ACTOR_GROUP := &"ping_actor"


## A listener's object: its pings are the listener's own.
static func body_of(ears: Node) -> Node:
	if is_instance_valid(ears.body):
		return ears.body
	if not ears.scene_file_path.is_empty():
		return ears
	var parent := ears.get_parent()
	var ancestor := parent
	var has_left_its_scene := false
	while ancestor:
		# A static body beyond the listener's own scene is the ground that this stands on.
		var is_ground := has_left_its_scene and _Kinds.is_fixed(ancestor)
		if ancestor.is_in_group(ACTOR_GROUP) or _Kinds.is_body(ancestor) and not is_ground:
			return ancestor
		has_left_its_scene = has_left_its_scene or not ancestor.scene_file_path.is_empty()
		ancestor = ancestor.get_parent()
	return ears if _Places.is_level(parent) or _Kinds.is_map(parent) else parent


## The nearest node at or above this that is in ACTOR_GROUP or moves freely, or null. Its colliders
## are no walls to the node. Unlike [method body_of] it never gives a static body, which may be the
## level.
static func actor_of(node: Node) -> Node:
	while node and not (node.is_in_group(ACTOR_GROUP) or _Kinds.moves_freely(node)):
		node = node.get_parent()
	return node


## A component's object: its listener's, or else the nearest ancestor that has a place.
static func body_of_component(component: Node) -> Node:
	var ears := _Kinds.listener_above(component)
	var body := body_of(ears) if ears else component.get_parent()
	while body and not ears and not _Places.has_place(body):
		body = body.get_parent()
	return body if body else component
