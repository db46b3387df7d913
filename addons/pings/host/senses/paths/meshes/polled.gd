@tool
extends "../reader.gd"
## A reader of nodes that Godot changes without a signal. It looks at them in turn, so that a step
## costs no more in a larger level, and at once at those that are new or have just changed.

const _Constants := preload("../../../../protocol/constants.gd")

const _TICK := int(_Constants.TICKS_PER_SECOND / 60.0)

var looks_a_tick := 64
## What each watched node was last like.
var states: Dictionary[Node, Array] = {}

var _lively: Dictionary[Node, bool] = {}
var _unseen := []
var _looked_at := 0


## All that [method update] depends on.
func state_of(_node: Node) -> Array:
	return []


## Its state has changed.
func update(_node: Node) -> void:
	pass


## It had changed at the last look, and hasn't since.
func settle(_node: Node) -> void:
	pass


func add(node: Node) -> void:
	watch(node)


## Has a node updated at the next poll, whatever its state.
func watch(node: Node) -> void:
	states[node] = []
	_lively[node] = true


func look_soon(node: Node) -> void:
	_lively.get_or_add(node, false)


func remove(node: Node) -> void:
	states.erase(node)
	_lively.erase(node)


func refresh(map: Node, _cells: Variant) -> void:
	for node in states:
		if not map or map == node:
			watch(node)


func poll() -> void:
	if states.is_empty():
		return
	var due := _lively
	_lively = {}
	var looks := looks_a_tick * ticks_passed()
	if looks >= states.size():
		_unseen.clear()
	for _look in mini(looks, states.size()):
		if _unseen.is_empty():
			_unseen = states.keys()
		var node: Variant = _unseen.pop_back()
		if is_instance_valid(node) and not due.has(node) and states.has(node):
			_look_at(node, false)
	for node in due:
		_look_at(node, due[node])


## Sixtieths of a second since it was last asked, and at least 1. Idle steps make no poll.
func ticks_passed() -> int:
	@warning_ignore("integer_division")
	var passed := absi(tables.clock.ticks - _looked_at) / _TICK
	_looked_at = tables.clock.ticks
	return maxi(passed, 1)


func _look_at(node: Node, had_changed: bool) -> void:
	var state := state_of(node)
	if state != states[node]:
		states[node] = state
		_lively[node] = true
		update(node)
	elif had_changed:
		settle(node)
