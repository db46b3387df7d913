@tool
extends "../tables/entry.gd"
## What the 3D, 2D and global listener nodes share.

const _Anchor := preload("../tables/anchor.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Forward := preload("forward.gd")
const _Host := preload("../host.gd")
const _Kinds := preload("../senses/walls/kinds.gd")
const _Listener := preload("listener.gd")
const _Places := preload("../tables/places.gd")
const _Responder := preload("responder.gd")

var node: Node
var node_id: int
## Enabled and in the tree.
var is_listening := false
var forwards: Dictionary[_Forward, bool] = {}

var _host: _Host
var _anchor: _Anchor
var _is_in_tree := false
var _responders: Dictionary[_Responder, bool] = {}
var _next_rank := 0
var _radius_sent := 0.0


func _init(own_node: Node) -> void:
	node = own_node
	node_id = node.get_instance_id()


## The listener of a listener node, or null for any other node.
static func of(candidate: Node) -> _Listener:
	return candidate.get(&"_listener") if is_listener(candidate) else null


## Unlike [method of], this also works in the editor on a node whose script is not a tool.
static func is_listener(candidate: Node) -> bool:
	return (
		candidate is PingListener3D
		or candidate is PingListener2D
		or candidate is PingGlobalListener
	)


## The nearest listener node above a node, or null.
static func node_above(descendant: Node) -> Node:
	var ancestor := descendant.get_parent()
	while ancestor and not is_listener(ancestor):
		ancestor = ancestor.get_parent()
	return ancestor


static func above(descendant: Node) -> _Listener:
	var ancestor := node_above(descendant)
	return of(ancestor) if ancestor else null


## Takes the node's notifications, which reach it even if a subclass overrides the callbacks.
func notify(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		Node.NOTIFICATION_ENTER_TREE:
			_enter()
		Node.NOTIFICATION_EXIT_TREE:
			_is_in_tree = false
			_moved_in_tree()
		Node.NOTIFICATION_CHILD_ORDER_CHANGED:
			changed()
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			placement_changed()
		Object.NOTIFICATION_PREDELETE:
			_free()


## Call after a change to a property that is in its row.
func changed() -> void:
	if not is_registered:
		return
	_host.listeners.changed(self)
	var listens: bool = _is_in_tree and node.enabled
	if listens != is_listening:
		is_listening = listens
		for responder in _responders:
			responder.refresh()


func placement_changed() -> void:
	if is_registered:
		_host.place(_anchor, node.get(&"is_static") == true)


func on(type: Variant, callable: Callable, options: Dictionary) -> PingHandle:
	var responder := _Responder.new()
	responder.listener = self
	var handler := responder.add_handler(type, callable, options)
	if not handler:
		return null
	add_responder(responder)
	return handler.handle


func forward_to(other: Node, types: Array, shields: bool) -> PingHandle:
	return _forward(_Forward.Aim.NODES, [other], types, shields)


func forward_below(types: Array, shields: bool) -> PingHandle:
	return _forward(_Forward.Aim.BELOW, null, types, shields)


func forward_to_group(group: StringName, types: Array, shields: bool) -> PingHandle:
	return _forward(_Forward.Aim.GROUP, group, types, shields)


func add_responder(responder: _Responder) -> void:
	# Reparenting the listener takes its responder nodes out and brings them back.
	if responder.ranked_by != node_id:
		responder.ranked_by = node_id
		responder.rank = _next_rank
		_next_rank += 1
	_responders[responder] = true
	if responder.node:
		changed()
		var reordered := responder.node.get_parent().child_order_changed
		if responder.node.get_parent() != node and not reordered.is_connected(changed):
			reordered.connect(changed)


func forget_responder(responder: _Responder) -> void:
	_responders.erase(responder)


## Sends the radius again if it is no longer what the core has.
func check_radius() -> void:
	if node.radius != _radius_sent:
		changed()


## The object that a listener belongs to: its pings are the listener's own.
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
		if ancestor.is_in_group(_Kinds.ACTOR_GROUP) or _Kinds.is_body(ancestor) and not is_ground:
			return ancestor
		has_left_its_scene = has_left_its_scene or not ancestor.scene_file_path.is_empty()
		ancestor = ancestor.get_parent()
	return ears if _Places.is_level(parent) or _Kinds.is_map(parent) else parent


## The columns of a listener's row that are plain properties of its node.
static func settings_of(ears: Node) -> Dictionary:
	var is_placed := ears is not PingGlobalListener
	return {
		categories = PackedStringArray(ears.categories),
		is_2d = ears is CanvasItem,
		mask = ears.mask,
		team = ears.team,
		max_range = _Checks.as_radius(ears.max_range) if is_placed and ears.max_range else INF,
		cone_angle = ears.cone_angle if is_placed else 360.0,
	}


func row() -> Dictionary:
	_rank_nodes_in_tree_order()
	var own_body := body_of(node)
	var is_placed := node is not PingGlobalListener
	_radius_sent = node.radius
	_host.radius_watch.watch(self, is_placed and node._area.has_shape_nodes())
	var columns := {
		name = str(node.name) if own_body == node else "%s/%s" % [own_body.name, node.name],
		anchor = _anchor.id,
		body = _host.anchors.anchor_of(own_body).id,
		radius = _Checks.as_radius(_radius_sent),
		enabled = is_listening,
	}
	return columns.merged(settings_of(node))


func _forward(aim: int, target: Variant, types: Array, shields: bool) -> PingHandle:
	var made := _Forward.make(self, aim, target, types, shields)
	return made.handle if made else null


func _enter() -> void:
	_is_in_tree = true
	if not is_registered:
		_host = _Host.find()
		if not _host:
			return
		_host.listeners.register(self)
		_anchor = _host.anchors.anchor_of(node)
		for responder in _responders:
			responder.changed()
		for each in forwards:
			each.changed()
	placement_changed()
	_moved_in_tree()


func _moved_in_tree() -> void:
	changed()
	if is_registered:
		_host.forwards.listener_moved(node)


func _free() -> void:
	is_listening = false
	for responder: _Responder in _responders.keys():
		if responder.node:
			responder.attach(null)
		else:
			responder.remove()
	for each: _Forward in forwards.keys():
		each.remove()
	if is_registered:
		_host.listeners.unregister(self)
		_host.radius_watch.watch(self, false)
		_host.anchors.drop(_anchor)


# Bare calls keep their places, and the nodes share out the others in child order.
func _rank_nodes_in_tree_order() -> void:
	var nodes := _responders.keys().filter(func(each: _Responder) -> bool: return each.node != null)
	if nodes.size() < 2:
		return
	var ranks := nodes.map(func(each: _Responder) -> int: return each.rank)
	ranks.sort()
	nodes.sort_custom(
		func(a: _Responder, b: _Responder) -> bool: return b.node.is_greater_than(a.node)
	)
	for index in nodes.size():
		if nodes[index].rank != ranks[index]:
			nodes[index].rank = ranks[index]
			nodes[index].changed()
