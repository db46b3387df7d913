@tool
extends "chain.gd"
## What the 3D, 2D and global listener nodes share. It keeps its id until its node is freed.

const _Bodies := preload("../senses/bodies.gd")
const _Forward := preload("forward.gd")
const _Forwards := preload("forwards.gd")
const _Kinds := preload("../tables/node_kinds.gd")
const _Listener := preload("listener.gd")
const _Responder := preload("responder.gd")

const Aim := _Forward.Aim

var _next_rank := 0


func _init(own_node: Node) -> void:
	super(own_node, "Listeners")


## The nearest listener node above a node, or null. It works in the editor too.
static func node_above(descendant: Node) -> Node:
	return _Kinds.listener_above(descendant)


static func above(descendant: Node) -> _Listener:
	var ears := _Kinds.listener_above(descendant)
	var newest := _Tables.find() if ears else null
	return newest.registries.Listeners.of(ears) if newest else null


## The row of a listener node, which may be one in the editor. [param id_of] gives a node's anchor.
static func row_of(ears: Node, id_of: Callable) -> Dictionary:
	var body := _Bodies.body_of(ears)
	var columns := properties_of(ears, "Listeners")
	if not _Kinds.is_area(ears):  # On a global listener, members with these names are the game's.
		columns.merge({cone_angle = 360.0, max_range = 0.0}, true)
	columns.name = str(ears.name) if body == ears else "%s/%s" % [body.name, ears.name]
	columns.anchor = id_of.call(ears)
	columns.body = id_of.call(body)
	columns.is_2d = ears is CanvasItem
	columns.categories = PackedStringArray(columns.categories)
	columns.max_range = _Checks.as_radius(columns.max_range) if columns.max_range else INF
	return columns


func notify(what: int) -> void:
	match what:
		Node.NOTIFICATION_CHILD_ORDER_CHANGED:
			_children_changed()
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			placement_changed()
		Node.NOTIFICATION_ENTER_TREE, Node.NOTIFICATION_EXIT_TREE, Object.NOTIFICATION_PREDELETE:
			super(what)


func changed() -> void:
	if not is_registered:
		return
	super()
	var listens: bool = is_in_tree and node.enabled
	if listens != is_listening:
		is_listening = listens
		for responder: _Responder in responders:
			responder.refresh()


func on(type: Variant, callable: Callable, options: Dictionary) -> PingHandle:
	var responder := _Responder.new()
	responder.listener = self
	var handler := responder.add_handler(type, callable, options)
	if not handler:
		return null
	attach(responder)
	return handler.handle


func forward(aim: int, target: Variant, types: Array, shields: bool) -> PingHandle:
	var made := _Forward.make(self, aim, target, types, shields)
	return made.make_handle() if made else null


## Takes a responder that has no other listener. It stays the same, with all it has acknowledged.
func attach(responder: _Responder) -> void:
	# Reparenting the listener takes its responder nodes out and brings them back.
	if responder.ranked_by != node_id:
		responder.ranked_by = node_id
		responder.rank = _next_rank
		_next_rank += 1
	responders.set(responder, true)
	if responder.node:
		responder.listener = self
		responder.changed()
		changed()
		var reordered := responder.node.get_parent().child_order_changed
		if responder.node.get_parent() != node and not reordered.is_connected(changed):
			reordered.connect(changed)


func remove() -> void:
	for responder: _Responder in responders.keys():
		if responder.node:
			responder.detach()
		else:
			responder.remove()
	for each: _Forward in forwards.keys():
		each.remove()
	super()


func row() -> Dictionary:
	_rank_nodes_in_tree_order()
	var columns := row_of(node, anchor_id_of)
	columns.enabled = is_listening
	return columns


func _entered() -> void:
	if not _anchor:
		for each: _Entry in responders.keys() + forwards.keys():
			each.changed()  # They were made before it had an id.
	placement_changed()
	(tables.registries.Forwards as _Forwards).listener_moved(node)


func _exiting() -> void:
	changed()
	(tables.registries.Forwards as _Forwards).listener_moved(node)


func _children_changed() -> void:
	changed()


# Bare calls keep their places, and the nodes share out the others in child order.
func _rank_nodes_in_tree_order() -> void:
	if responders.size() < 2:
		return
	var nodes := responders.keys().filter(func(each: _Responder) -> bool: return each.node != null)
	var ranks := nodes.map(func(each: _Responder) -> int: return each.rank)
	ranks.sort()
	nodes.sort_custom(
		func(a: _Responder, b: _Responder) -> bool: return b.node.is_greater_than(a.node)
	)
	for index in nodes.size():
		if nodes[index].rank != ranks[index]:
			nodes[index].rank = ranks[index]
			nodes[index].changed()
