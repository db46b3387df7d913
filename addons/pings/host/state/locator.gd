@tool
extends RefCounted
## Tells the core where anchors are. Once it has asked the same on step after step, the answer goes
## along with the step, which saves an exchange.

const _Anchors := preload("../tables/anchors.gd")
const _Wire := preload("../../bridge/wire.gd")

# An offer that the core declines has been gathered in vain, which is at most once in so many steps.
const _STEADY_STEPS := 8

var _wire: _Wire
var _anchors: _Anchors
var _slots := PackedInt32Array()
var _steps_alike := 0
var _anchors_version := -1


func _init(wire: _Wire, anchors: _Anchors) -> void:
	_wire = wire
	_anchors = anchors


## Begins a step, and returns the core's first reply that isn't a Locate.
func step(dt: float) -> Variant:
	var reply: Variant
	if _steps_alike >= _STEADY_STEPS and _anchors_version == _anchors.version:
		_wire.queue("Step", {dt = dt})
		reply = _wire.offer({slot = _slots, position = _anchors.gather(_slots)})
		if not _wire.was_declined:
			return reply
	else:
		reply = _wire.ask("Step", {dt = dt})
	if _wire.reply_name != "Locate":
		_steps_alike = 0
		return reply
	_steps_alike = _steps_alike + 1 if reply.slot == _slots and not reply.has("facing_slot") else 0
	_slots = reply.slot
	_anchors_version = _anchors.version
	return answer(reply)


## Answers a Locate, and returns the core's next reply.
func answer(question: Dictionary) -> Variant:
	if question.has("facing_slot"):
		var facings := _anchors.gather_facings(question.facing_slot)
		_wire.queue("TurnAnchors", {slot = question.facing_slot, facing = facings})
	var positions := _anchors.gather(question.slot)
	return _wire.ask("MoveAnchors", {slot = question.slot, position = positions})
