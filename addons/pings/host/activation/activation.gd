@tool
extends RefCounted
## The wing that tells objects of their activation, and ticks the slots that vote.

## These components of Python's are to hear their flags, and run the [param wanted] callbacks.
signal python_due(components: Array[_Component], wanted: int, dt: float)

const _Activator := preload("activator.gd")
const _Component := preload("component.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Registry := preload("../tables/registry.gd")
const _Tables := preload("../tables/tables.gd")

var shows_labels := false:
	set(value):
		shows_labels = value
		for activator: _Activator in _activators.registered():
			activator.show_label(value)
## The components that [method tick] and [method tick_pre_physics] run: by id, oldest first.
var ticking: Dictionary[int, _Component] = {}
var ticking_early: Dictionary[int, _Component] = {}

var _activators: _Registry
var _components: _Registry


func _init(tables: _Tables) -> void:
	_activators = tables.registries.Activators
	_components = tables.registries.Components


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
		ticking.sort()
		ticking_early.sort()

	for activator in activators:
		if activator.is_registered:
			activator.announce(shows_labels)
	_tell(changes)


func tick(dt: float) -> void:
	_tick(ticking, _Constants.SLOT_FLAGS, dt)


func tick_pre_physics(dt: float) -> void:
	_tick(ticking_early, _Constants.PRE_PHYSICS_FLAG, dt)


func _vote(component: _Component, flags: int) -> void:
	component.flags = flags
	ticking.erase(component.id)
	ticking_early.erase(component.id)
	if flags & _Constants.SLOT_FLAGS:
		ticking[component.id] = component
	if flags & _Constants.PRE_PHYSICS_FLAG:
		ticking_early[component.id] = component


func _tell(changes: Dictionary[_Component, int]) -> void:
	var in_python: Array[_Component] = []
	for component in changes:
		if component.is_python:
			in_python.append(component)
			continue
		if component.is_registered and changes[component] & _Constants.ACTIVE_FLAG:
			component.node._activation_changed(component.is_active())
		if component.is_registered and changes[component] & _Constants.AI_ACTIVE_FLAG:
			component.node._ai_changed(component.is_ai_active())
	if in_python:
		python_due.emit(in_python, 0, 0.0)


func _tick(components: Dictionary[int, _Component], wanted: int, dt: float) -> void:
	var in_python: Array[_Component] = []
	for component: _Component in components.values():
		if not component.is_in_tree:
			if not component.is_registered:
				components.erase(component.id)
		elif component.is_python:
			if not _Activator.has_pooled(component.node):
				in_python.append(component)
		elif wanted == _Constants.PRE_PHYSICS_FLAG:
			if not _Activator.has_pooled(component.node):
				component.node._pre_physics_process(dt)
		else:
			for slot in _Constants.UPDATE_SLOTS:
				if component.flags >> slot & 1 and component.is_in_tree:
					# The usual answer comes without a call, which would cost as much as the tick.
					if component.node.can_process() or not _Activator.has_pooled(component.node):
						component.node._update_slot(slot, dt)
	if in_python:
		python_due.emit(in_python, wanted, dt)
