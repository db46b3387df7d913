@tool
extends "entry.gd"
## What the 3D and 2D activator nodes share.

const _Anchor := preload("anchor.gd")
const _Host := preload("host.gd")
const _Label := preload("../debug/activation_label.gd")

# The process mode to give back. It is kept on the parent, so that a copy of a sleeper has it too.
const _MODE_WHEN_AWAKE := &"_pings_mode_when_awake"

var node: Node
## A WakeReason of the nodes.
var reason := 0
var is_ai_active := false

var _host: _Host
var _anchor: _Anchor
var _is_in_tree := false
var _announced := [0, false]
var _has_been_decided := false
# The parent whose processing is off, by instance id.
var _stopped_id := 0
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
		Node.NOTIFICATION_EXIT_TREE:
			_is_in_tree = false
			changed()
		Node.NOTIFICATION_UNPARENTED:
			_restart_parent()
		Object.NOTIFICATION_PREDELETE:
			_restart_parent()
			if is_registered:
				_host.activators.unregister(self)
				_host.anchors.drop(_anchor)


func changed() -> void:
	if is_registered:
		_host.activators.changed(self)
		if _anchor.is_static != node.is_static:
			_host.place(_anchor, node.is_static)
		switch_parent()


func why() -> String:
	if not is_registered:
		return "It has never been in the tree."
	_host.flush()
	return str(_host.wire.ask("AskWhyAwake", {activator = id}))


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
	if reason or not _has_been_decided or not node.switches_parent:
		_restart_parent()
	elif not _stopped_id:
		var parent := node.get_parent()
		_stopped_id = parent.get_instance_id()
		parent.set_meta(_MODE_WHEN_AWAKE, parent.process_mode)
		parent.process_mode = Node.PROCESS_MODE_DISABLED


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
	_is_in_tree = true
	if node.get_parent().has_meta(_MODE_WHEN_AWAKE):
		_stopped_id = node.get_parent().get_instance_id()
	if not _host:
		_host = _Host.find()
		if not _host:
			return
		_host.activators.register(self)
		_anchor = _host.anchors.anchor_of(node)
	_host.place(_anchor, node.is_static)
	changed()


func _restart_parent() -> void:
	var parent := instance_from_id(_stopped_id) as Node
	if parent and parent.has_meta(_MODE_WHEN_AWAKE):
		if parent.process_mode == Node.PROCESS_MODE_DISABLED:  # Or else the game has set one.
			parent.process_mode = parent.get_meta(_MODE_WHEN_AWAKE)
		parent.remove_meta(_MODE_WHEN_AWAKE)
	_stopped_id = 0
