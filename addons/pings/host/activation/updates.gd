@tool
extends RefCounted
## Tells objects of their activation, and ticks the slots that vote.

const _Activator := preload("activator.gd")
const _Component := preload("component.gd")
const _Registry := preload("../tables/registry.gd")
const _Scripts := preload("../components/scripts.gd")

var shows_labels := false:
	set(value):
		shows_labels = value
		for activator: _Activator in _activators.entries:
			if activator and activator.is_registered:
				activator.show_label()
## The activators in the tree, by their parents' instance ids.
var by_object: Dictionary[int, _Activator] = {}

var _activators: _Registry
var _components: _Registry
var _scripts: _Scripts
# By id, oldest first.
var _ticking: Dictionary[int, _Component] = {}
var _ticking_early: Dictionary[int, _Component] = {}


func _init(activators: _Registry, components: _Registry, scripts: _Scripts) -> void:
	_activators = activators
	_components = components
	_scripts = scripts


## Sets every state first, so that each callback sees them all.
func apply(activations: Dictionary, votes: Dictionary) -> void:
	var activators: Array[_Activator] = []
	for index: int in activations.index.size() if activations else 0:
		var activator: _Activator = _activators.entries[activations.index[index]]
		activator.reason = activations.reason[index]
		activator.is_ai_active = activations.ai_active[index]
		activators.append(activator)
	var changes: Dictionary[_Component, int] = {}
	for index: int in votes.index.size() if votes else 0:
		var component: _Component = _components.entries[votes.index[index]]
		changes[component] = component.flags ^ votes.flags[index]
		_vote(component, votes.flags[index])
	if votes:
		_ticking.sort()
		_ticking_early.sort()

	for activator in activators:
		if activator.is_registered:
			activator.announce()
	_tell(changes)


func tick(dt: float) -> void:
	if not _ticking.is_empty():
		_tick(_ticking, _Component.SLOT_FLAGS, dt)


func tick_pre_physics(dt: float) -> void:
	if not _ticking_early.is_empty():
		_tick(_ticking_early, _Component.PRE_PHYSICS_FLAG, dt)


func forget(component: _Component) -> void:
	_ticking.erase(component.id)
	_ticking_early.erase(component.id)


func close() -> void:
	by_object.clear()
	_ticking.clear()
	_ticking_early.clear()


func _vote(component: _Component, flags: int) -> void:
	component.flags = flags
	forget(component)
	if flags & _Component.SLOT_FLAGS:
		_ticking[component.id] = component
	if flags & _Component.PRE_PHYSICS_FLAG:
		_ticking_early[component.id] = component


func _tell(changes: Dictionary[_Component, int]) -> void:
	var in_python: Array[_Component] = []
	for component in changes:
		if component.is_python:
			in_python.append(component)
			continue
		if component.is_registered and changes[component] & _Component.ACTIVE_FLAG:
			component.node._activation_changed(component.flags & _Component.ACTIVE_FLAG != 0)
		if component.is_registered and changes[component] & _Component.AI_ACTIVE_FLAG:
			component.node._ai_changed(component.flags & _Component.AI_ACTIVE_FLAG != 0)
	_scripts.tick(in_python, 0, 0.0)


func _tick(components: Dictionary[int, _Component], wanted: int, dt: float) -> void:
	var in_python: Array[_Component] = []
	for component: _Component in components.values():
		if component.is_python:
			if component.is_in_tree and not _is_pooled(component.node):
				in_python.append(component)
		elif wanted == _Component.PRE_PHYSICS_FLAG:
			if component.is_in_tree and not _is_pooled(component.node):
				component.node._pre_physics_process(dt)
		else:
			for slot in _Component.SLOT_COUNT:
				if component.flags >> slot & 1 and component.is_in_tree:
					# The usual answer comes without a call, which would cost as much as the tick.
					if component.node.can_process() or not _is_pooled(component.node):
						component.node._update_slot(slot, dt)
	_scripts.tick(in_python, wanted, dt)


func _is_pooled(component: Node) -> bool:
	if component.can_process():
		return false
	var object := component.get_parent()
	while object and not by_object.has(object.get_instance_id()):
		object = object.get_parent()
	return object != null and by_object[object.get_instance_id()].is_pooled()
