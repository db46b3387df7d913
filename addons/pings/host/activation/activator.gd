@tool
extends "../tables/node_entry.gd"
## What the 3D and 2D activator nodes share. It keeps its id until its node is freed.

const _Label := preload("activation_label.gd")
const _ParentSwitch := preload("parent_switch.gd")

const _POOLED := "The game has disabled it, or hidden it in its sleep, so it stays off."

# Those in the tree, by their parents' instance ids.
static var _by_parent: Dictionary[int, RefCounted] = {}

## A WakeReason of the nodes.
var reason := 0
var is_ai_active := false

var _announced := [0, false]
var _has_been_decided := false
var _switch := _ParentSwitch.new()
var _label: Node


func _init(own_node: Node) -> void:
	super(own_node, "Activators")
	node.screen_entered.connect(changed)
	node.screen_exited.connect(changed)


## Whether the game has pooled the object that a component belongs to.
static func has_pooled(component: Node) -> bool:
	if component.can_process():
		return false
	var object := component.get_parent()
	while object and not _by_parent.has(object.get_instance_id()):
		object = object.get_parent()
	return object and _by_parent[object.get_instance_id()].is_pooled()


func notify(what: int) -> void:
	match what:
		Node.NOTIFICATION_ENABLED, Node.NOTIFICATION_DISABLED:
			_reconsider()
		Node.NOTIFICATION_UNPARENTED:
			_switch.let_go()
		_:
			super(what)


func remove() -> void:
	_switch.let_go()
	super()


func why() -> String:
	if not is_registered:
		return "It has never been in the tree."
	tables.flush(false)
	var text := str(tables.wire.ask("AskWhyAwake", {activator = id}))
	return text + "\n" + _POOLED if is_pooled() else text


## Whether the game has switched off a parent that this would otherwise switch.
func is_pooled() -> bool:
	return is_in_tree and node.switches_parent and _ParentSwitch.is_pooled(node.get_parent())


## Acts on a new state, and fires the node's signals.
func announce(shows_labels: bool) -> void:
	var before := _announced
	_announced = [reason, is_ai_active]
	_has_been_decided = true
	switch_parent()
	show_label(shows_labels)
	if reason != before[0]:
		node.reason_changed.emit()
	if is_registered and (reason != 0) != (before[0] != 0):
		(node.activated if reason else node.deactivated).emit()
	if is_registered and is_ai_active != before[1]:
		node.ai_changed.emit(is_ai_active)


func switch_parent() -> void:
	if not is_in_tree:
		return
	if _stops_parent():
		_switch.stop(node.get_parent())
	else:
		_switch.restart()


## Only objects on the screen get a label, since a world may have thousands.
func show_label(is_wanted: bool) -> void:
	if is_wanted and is_in_tree and node.is_on_screen():
		_label = _label if _label else _Label.add_to(node)
		_label.text = why()
		_label.modulate = _Label.AWAKE if reason else _Label.ASLEEP
	elif _label:
		_label.queue_free()
		_label = null


func row() -> Dictionary:
	var parent := node.get_parent()
	var columns := {
		name = str((parent if parent else node).name),
		anchor = _anchor.id,
		body = anchor_id_of(parent),
		on_screen = is_in_tree and node.is_on_screen(),
		enabled = is_in_tree,
	}
	return columns.merged(super())


func _entered() -> void:
	var parent := node.get_parent()
	_by_parent[parent.get_instance_id()] = self
	if parent.has_signal(&"visibility_changed"):
		parent.connect(&"visibility_changed", _reconsider)
	placement_changed()
	_switch.adopt(parent)
	_reconsider()


func _exiting() -> void:
	var parent := node.get_parent()
	if _by_parent.get(parent.get_instance_id()) == self:
		_by_parent.erase(parent.get_instance_id())
	if parent.has_signal(&"visibility_changed"):
		parent.disconnect(&"visibility_changed", _reconsider)
	changed()


func _stops_parent() -> bool:
	return not reason and _has_been_decided and node.switches_parent


# A parent that comes out of a pool is stopped only once a step has seen where it has been put.
func _reconsider() -> void:
	if not is_in_tree:
		return
	if not _stops_parent():
		_switch.restart()
		return
	_switch.notice()
	if node.get_parent().process_mode != Node.PROCESS_MODE_DISABLED:
		if not tables.stepped.is_connected(switch_parent):
			tables.stepped.connect(switch_parent, CONNECT_ONE_SHOT)
