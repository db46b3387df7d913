@tool
extends RefCounted
## What belongs to a listener in a scene that is being edited.

const _Forward := preload("../../host/planning/forward.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")


## The nodes below a listener that are under no other.
static func parts_of(listener: Node) -> Array[Node]:
	var parts: Array[Node] = []
	for child in listener.get_children():
		if not _Kinds.is_listener(child):
			parts.append(child)
			parts.append_array(parts_of(child))
	return parts


static func forwarders_of(listener: Node) -> Array[Node]:
	return parts_of(listener).filter(
		func(part: Node) -> bool: return part is PingForwarder and part.enabled
	)


static func targets_of(forwarder: Node) -> Array[Node]:
	var own := _Kinds.listener_above(forwarder)
	var scene := EditorInterface.get_edited_scene_root()
	var roots: Array = forwarder.nodes
	if forwarder.target == PingForwarder.Target.GROUP:
		roots = forwarder.get_tree().get_nodes_in_group(forwarder.group)
	elif forwarder.target == PingForwarder.Target.BELOW:
		roots = [own]
	var is_edited := func(root: Variant) -> bool:
		return is_instance_valid(root) and scene and (root == scene or scene.is_ancestor_of(root))
	var targets := _Forward.search(roots.filter(is_edited), forwarder.target)
	return targets.filter(func(target: Node) -> bool: return target != own)
