@tool
@icon("../icons/ping_forwarder.svg")
class_name PingForwarder
extends Node
## Passes the pulses of the listener above it on to other listeners.
##
## They get a pulse after that listener's own responders, unless one of those consumes it. The
## forward follows the scene as listeners come and go. A listener may have several forwarders.

## Whom it forwards to.
enum Target {
	NODES,  ## Each of [member nodes] that is a listener, and the listeners below the others.
	BELOW,  ## The listeners below its own.
	GROUP,  ## As [constant NODES], for the members of [member group].
}

const _Checks := preload("../protocol/checks.gd")
const _Forward := preload("../host/planning/forward.gd")
const _Listener := preload("../host/planning/listener.gd")

## Whom it forwards to.
@export var target := Target.NODES:
	set(value):
		if _Checks.whole("target", value, 0, Target.GROUP):
			target = value
			_remake()
			notify_property_list_changed()
## Listeners, or nodes with listeners below them. Assign a new array to change them.
@export var nodes: Array[Node] = []:
	set(value):
		nodes = value
		_remake()
## A node group, such as a team.
@export var group := &"":
	set(value):
		group = value
		_remake()
## The types that it passes on, with their subtypes; with none, all.
@export var ping_types: Array[Script] = []:
	set(value):
		ping_types = value
		_remake()
## The targets get those types only by forwarding, so that armour can protect its passengers.
@export var shields := false:
	set(value):
		shields = value
		_remake()
## Whether the forward is in force.
@export var enabled := true:
	set(value):
		enabled = value
		if _forward:
			_forward.is_enabled = enabled and is_inside_tree()

var _forward: _Forward


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			# Moved along with its listener, it keeps its place among that one's forwards.
			if _forward and _forward.is_from(_Listener.above(self)):
				_forward.is_enabled = enabled
			else:
				_remake()
		NOTIFICATION_EXIT_TREE:
			if _forward:
				_forward.is_enabled = false
		NOTIFICATION_PREDELETE:
			_undo()


func _validate_property(property: Dictionary) -> void:
	var shown_for := {nodes = Target.NODES, group = Target.GROUP}
	if shown_for.get(property.name, target) != target:
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	var warnings := PackedStringArray()
	if not _Listener.node_above(self):
		warnings.append("No listener is above it. Make it a child of the listener that forwards.")
	if target == Target.NODES and _valid_nodes().is_empty():
		warnings.append("It forwards to nobody. Add Nodes, or choose another Target.")
	if target == Target.GROUP and group.is_empty():
		warnings.append("It forwards to nobody. Name a Group, or choose another Target.")
	return warnings


func _remake() -> void:
	_undo()
	if not is_inside_tree():
		return
	if Engine.is_editor_hint():
		update_configuration_warnings()
		return
	var listener := _Listener.above(self)
	if listener and (target != Target.GROUP or not group.is_empty()):
		var aimed_at: Variant = group if target == Target.GROUP else _valid_nodes()
		_forward = _Forward.make(listener, target as int, aimed_at, ping_types, shields)
		if _forward:
			_forward.is_enabled = enabled


func _undo() -> void:
	if _forward:
		_forward.remove()
		_forward = null


func _valid_nodes() -> Array:
	return nodes.filter(func(node: Variant) -> bool: return is_instance_valid(node))
