@tool
extends RefCounted
## What belongs to a listener in a scene that is being edited.

const _Listener := preload("../../host/planning/listener.gd")


## The nodes below a listener that are under no other.
static func parts_of(listener: Node) -> Array[Node]:
	var parts: Array[Node] = []
	for child in listener.get_children():
		if not _Listener.is_listener(child):
			parts.append(child)
			parts.append_array(parts_of(child))
	return parts


static func forwarders_of(listener: Node) -> Array[Node]:
	return parts_of(listener).filter(
		func(part: Node) -> bool: return part is PingForwarder and part.enabled
	)


static func targets_of(forwarder: Node) -> Array[Node]:
	var own := _Listener.node_above(forwarder)
	var scene := EditorInterface.get_edited_scene_root()
	var roots: Array = forwarder.nodes
	if forwarder.target == PingForwarder.Target.GROUP:
		roots = forwarder.get_tree().get_nodes_in_group(forwarder.group)
	elif forwarder.target == PingForwarder.Target.BELOW:
		return listeners_below(own)
	var targets: Array[Node] = []
	for root: Variant in roots:
		if is_instance_valid(root) and scene and (root == scene or scene.is_ancestor_of(root)):
			targets.append_array([root] if _Listener.is_listener(root) else listeners_below(root))
	return targets.filter(func(target: Node) -> bool: return target != own)


static func listeners_below(root: Node) -> Array[Node]:
	return root.find_children("*", "", true, false).filter(_Listener.is_listener)
