@tool
@icon("../icons/ping_component.svg")
class_name PingComponent
extends Node
## A part of a game object that is updated only when it needs to be.
##
## Give its update slots conditions, and override [method _update_slot]. The object is the nearest
## ancestor that has a [PingActivator3D] or [PingActivator2D] as a child; it is awake while any slot
## of its components votes. Under no activator every condition but "never" holds.

## When an update slot votes.
enum Condition { NEVER, ALWAYS, VISIBLE, IN_RANGE, VISIBLE_OR_IN_RANGE, VISIBLE_AND_IN_RANGE }
## When [method _pre_physics_process] is called.
enum PrePhysics { NEVER, ALWAYS, WHEN_AI_ACTIVE }
## Who may call a method from another machine. The server always may.
enum Callers {
	SERVER,  ## Nobody else.
	OWNER,  ## The peer that has authority over this node.
	ANYONE,  ## Every client.
}

const _Calls := preload("../net/calls.gd")
const _Checks := preload("../protocol/checks.gd")
const _Component := preload("../host/activation/component.gd")

@export_group("Updates")
## When slot 0 votes and is ticked.
@export var slot_0 := Condition.NEVER:
	set(value):
		slot_0 = _checked_condition("slot_0", value, slot_0)
## When slot 1 votes and is ticked.
@export var slot_1 := Condition.NEVER:
	set(value):
		slot_1 = _checked_condition("slot_1", value, slot_1)
## When slot 2 votes and is ticked.
@export var slot_2 := Condition.NEVER:
	set(value):
		slot_2 = _checked_condition("slot_2", value, slot_2)
## When slot 3 votes and is ticked.
@export var slot_3 := Condition.NEVER:
	set(value):
		slot_3 = _checked_condition("slot_3", value, slot_3)
## The slots that vote whatever the AI does. The others also need it to be active.
@export_flags("Slot 0", "Slot 1", "Slot 2", "Slot 3") var ignores_ai := 0:
	set(value):
		if _Checks.whole("ignores_ai", value, 0, _Component.SLOT_FLAGS):
			ignores_ai = value
			_component.changed()
## When it gets a tick before the physics step. This is no vote.
@export var pre_physics := PrePhysics.NEVER:
	set(value):
		if _Checks.whole("pre_physics", value, 0, PrePhysics.WHEN_AI_ACTIVE):
			pre_physics = value
			_component.changed()

## While a remote call runs, the peer that made it; otherwise 0.
var remote_caller := 0

var _component := _Component.new(self)
# By name: the callable, and who may call it.
var _remote_methods := {}


func _notification(what: int) -> void:
	_component.notify(what)


## Gives one of the four update slots its rule. It counts from the next step on.
func set_update(slot: int, condition: PingComponent.Condition, needs_ai := true) -> void:
	if (
		_Checks.whole("slot", slot, 0, _Component.SLOT_COUNT - 1)
		and _Checks.whole("condition", condition, 0, Condition.VISIBLE_AND_IN_RANGE)
	):
		set("slot_%d" % slot, condition)
		ignores_ai = ignores_ai & ~(1 << slot) | int(not needs_ai) << slot


## Whether its object is awake, as of the last step.
func is_active() -> bool:
	return _component.flags & _Component.ACTIVE_FLAG != 0


## Whether its object's AI is active, as of the last step.
func is_ai_active() -> bool:
	return _component.flags & _Component.AI_ACTIVE_FLAG != 0


## Lets this component's twins on other machines call one of its methods. See [PingNetwork].
func allow_remote(method: Callable, callers := Callers.SERVER) -> void:
	var trouble := _Calls.trouble_allowing(self, method)
	if trouble:
		_Checks.fail("%s can't be called remotely: %s." % [method, trouble])
	elif _Checks.whole("callers", callers, 0, Callers.ANYONE):
		_remote_methods[method.get_method()] = [method, callers]


## Calls an allowed method of its twin on the server. On the server, and with no network, that is
## its own, at once.
func call_server(method: StringName, ...arguments: Array) -> void:
	_Calls.send(self, _Calls.TO_SERVER, method, arguments)


## On the server, calls an allowed method of its twin on one client.
func call_client(peer_id: int, method: StringName, ...arguments: Array) -> void:
	if _Checks.whole("peer_id", peer_id, 1):
		_Calls.send(self, peer_id, method, arguments)


## On the server, calls an allowed method of its twin on every client.
func call_clients(method: StringName, ...arguments: Array) -> void:
	_Calls.send(self, _Calls.TO_CLIENTS, method, arguments)


## Override it. It is called at the end of each step, for each slot that votes, whatever the node's
## process mode, unless the game has pooled its object: see
## [member PingActivator3D.switches_parent].
func _update_slot(_slot: int, _delta: float) -> void:
	pass


## Override it. It is called first in each physics tick, as [member pre_physics] says.
func _pre_physics_process(_delta: float) -> void:
	pass


## Override it. It is called when its object wakes or falls asleep, whatever the AI mode.
func _activation_changed(_active: bool) -> void:
	pass


## Override it. It is called when its object's AI is activated or deactivated.
func _ai_changed(_active: bool) -> void:
	pass


func _checked_condition(field: String, value: int, old: int) -> PingComponent.Condition:
	if not _Checks.whole(field, value, 0, Condition.VISIBLE_AND_IN_RANGE):
		return old as PingComponent.Condition
	_component.changed()
	return value as PingComponent.Condition
