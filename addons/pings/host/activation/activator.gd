@tool
extends "../tables/entry.gd"
## What the 3D and 2D activator nodes share.

const _Anchor := preload("../tables/anchor.gd")
const _Host := preload("../host.gd")
const _Label := preload("activation_label.gd")
const _ParentSwitch := preload("parent_switch.gd")

const _POOLED := "The game has disabled it, or hidden it in its sleep, so it stays off."

var node: Node
## A WakeReason of the nodes.
var reason := 0
var is_ai_active := false

var _host: _Host
var _anchor: _Anchor
var _is_in_tree := false
var _announced := [0, false]
var _has_been_decided := false
var _switch := _ParentSwitch.new()
var _label: _Label


func _init(own_node: Node) -> void:
	node = own_node
	node.screen_entered.connect(changed)
	node.screen_exited.connect(changed)


func notify(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		Node.NOTIFICATION_ENTER_TREE:
			_enter()
		Node.NOTIFICATION_EXIT_TREE when _is_in_tree:
			_exit()
		Node.NOTIFICATION_ENABLED, Node.NOTIFICATION_DISABLED:
			_reconsider()
		Node.NOTIFICATION_UNPARENTED:
			_switch.let_go()
		Object.NOTIFICATION_PREDELETE:
			if _is_in_tree:
				_exit()
			_switch.let_go()
			if is_registered:
				_host.activators.unregister(self)
				_host.anchors.drop(_anchor)


func changed() -> void:
	if is_registered:
		_host.activators.changed(self)
		if _anchor.is_static != node.is_static:
			_host.place(_anchor, node.is_static)


func why() -> String:
	if not is_registered:
		return "It has never been in the tree."
	_host.stepper.flush()
	var text := str(_host.wire.ask("AskWhyAwake", {activator = id}))
	return text + "\n" + _POOLED if is_pooled() else text


## Whether the game has switched off a parent that this would otherwise switch.
func is_pooled() -> bool:
	return _is_in_tree and node.switches_parent and _ParentSwitch.is_pooled(node.get_parent())


## Acts on a new state, and fires the node's signals.
func announce() -> void:
	var before := _announced
	_announced = [reason, is_ai_active]
	_has_been_decided = true
	switch_parent()
	show_label()
	if reason != before[0]:
		node.reason_changed.emit()
	if is_registered and (reason != 0) != (before[0] != 0):
		(node.activated if reason else node.deactivated).emit()
	if is_registered and is_ai_active != before[1]:
		node.ai_changed.emit(is_ai_active)


func switch_parent() -> void:
	if not _is_in_tree:
		return
	if _stops_parent():
		_switch.stop(node.get_parent())
	else:
		_switch.restart()


## Only objects on the screen get a label, since a world may have thousands.
func show_label() -> void:
	if _host.updates.shows_labels and _is_in_tree and node.is_on_screen():
		_label = _label if _label else _Label.new(node)
		_label.show_text(why(), reason != 0)
	elif _label:
		_label.remove()
		_label = null


func row() -> Dictionary:
	var parent := node.get_parent()
	return {
		name = str((parent if parent else node).name),
		anchor = _anchor.id,
		body = _host.anchors.anchor_of(parent).id if parent else 0,
		ai_mode = node.ai_mode,
		on_screen = _is_in_tree and node.is_on_screen(),
		enabled = _is_in_tree,
	}


func _enter() -> void:
	if not _host:
		_host = _Host.find()
		if not _host:
			return
		_host.activators.register(self)
		_anchor = _host.anchors.anchor_of(node)
	_is_in_tree = true
	var parent := node.get_parent()
	_host.updates.by_object[parent.get_instance_id()] = self
	if parent.has_signal(&"visibility_changed"):
		parent.connect(&"visibility_changed", _reconsider)
	_host.place(_anchor, node.is_static)
	changed()
	_switch.adopt(parent)
	_reconsider()


func _exit() -> void:
	_is_in_tree = false
	var parent := node.get_parent()
	if _host.updates.by_object.get(parent.get_instance_id()) == self:
		_host.updates.by_object.erase(parent.get_instance_id())
	if parent.has_signal(&"visibility_changed"):
		parent.disconnect(&"visibility_changed", _reconsider)
	changed()


func _stops_parent() -> bool:
	return not reason and _has_been_decided and node.switches_parent


# A parent that comes out of a pool is stopped only once a step has seen where it has been put.
func _reconsider() -> void:
	if not _is_in_tree:
		return
	if not _stops_parent():
		_switch.restart()
		return
	_switch.notice()
	if node.get_parent().process_mode != Node.PROCESS_MODE_DISABLED:
		if not _host.stepper.stepped.is_connected(switch_parent):
			_host.stepper.stepped.connect(switch_parent, CONNECT_ONE_SHOT)
