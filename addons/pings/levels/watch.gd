extends RefCounted
## Logs how the nodes move while the guards are calm, awake and undisturbed.

const _Host := preload("../host/host.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")
const _Poses := preload("poses.gd")
const _SceneFacts := preload("scene_facts.gd")

const _LOOKS_A_SECOND := 20.0
const _PAUSED := "the game paused itself after %.1f s of being watched. Watch for less time"

## Only one can run, since each changes the game and then changes it back.
static var is_running := false

## Why the watching was of no use, if it wasn't.
var problem := ""

var _host: _Host
var _scene: _SceneFacts
var _tree: SceneTree
var _budget: int
var _stride := maxi(roundi(Engine.physics_ticks_per_second / _LOOKS_A_SECOND), 1)
var _ticks_left: int
var _time := 0.0
var _times := PackedFloat64Array([0.0])
var _movers: Array[_Mover] = []
var _older_pings: Dictionary[Ping, bool] = {}
# Each is an object, a property, and the value to give back to it.
var _changed: Array[Array] = []


## One node, which is followed as if the nearest such node above it stood still.
class _Mover:
	var path: String
	var node: Node
	var carrier: Node
	## Null until it has moved.
	var poses: _Poses

	var _carrier_at: Variant
	var _first: Variant
	var _last: Variant

	func _init(own_node: Node, own_carrier: Node) -> void:
		node = own_node
		carrier = own_carrier
		_carrier_at = carrier.global_transform if carrier else null
		_first = node.global_transform
		_last = _relative()

	func look(time: float) -> void:
		if not (is_instance_valid(node) and node.is_inside_tree()):
			return
		var now: Variant = _relative()
		if now.is_equal_approx(_last):
			return
		if not poses:
			poses = _Poses.new(_first)
			poses.add(0.0, _first)
		poses.add(time, _carrier_at * now if _carrier_at != null else now)
		_last = now

	func _relative() -> Variant:
		if _carrier_at == null:
			return node.global_transform
		if not (is_instance_valid(carrier) and carrier.is_inside_tree()):
			return _last
		if node.get_parent() == carrier and not node.top_level:
			return node.transform
		return carrier.global_transform.affine_inverse() * node.global_transform


## [param budget] is the game's own, which it gets back.
func _init(host: _Host, scene: _SceneFacts, seconds: float, budget: int) -> void:
	_host = host
	_scene = scene
	_tree = scene.root.get_tree()
	_budget = budget
	_ticks_left = _stride * ceili(seconds * Engine.physics_ticks_per_second / _stride)
	is_running = true
	_list_movers()
	for ping in host.live.matching(null, null):
		_older_pings[ping] = true
	host.wire.queue("SetBudget", {pulses = 0})
	_change(_tree, &"paused", false)
	for mind in scene.with_rows("Minds"):
		mind.clear()
	var guards := scene.above(["Eyes", "Minds"])
	for activator in scene.with_rows("Activators"):
		if guards.has(activator.get_parent()) and activator.ai_mode != PingActivator3D.AiMode.NEVER:
			_change(activator, &"ai_mode", PingActivator3D.AiMode.ALWAYS)
	# That takes the thief out of physics too, so no guard bumps into him, or catches him.
	var thieves := scene.visible_bodies().filter(
		func(body: Node) -> bool: return _Kinds.is_character(body) and not guards.has(body)
	)
	if thieves.size() == 1:
		_change(thieves[0], &"process_mode", Node.PROCESS_MODE_DISABLED)


## Returns whether the watching is over.
func tick(delta: float) -> bool:
	if _tree.paused or delta == 0.0:
		problem = _PAUSED % _time
		return true
	_time += delta
	_ticks_left -= 1
	if _ticks_left % _stride == 0:
		_times.append(_time)
		for mover in _movers:
			mover.look(_time)
		_drop_new_pings()
	return _ticks_left == 0


## The times of all looks, and by node path the poses at those that found a change.
func gather() -> Dictionary:
	var moves := {}
	for mover in _movers:
		if mover.poses:
			moves[mover.path] = mover.poses.columns()
	return {times = _times, moves = moves}


func close() -> void:
	is_running = false
	_host.wire.queue("SetBudget", {pulses = _budget})
	for change in _changed:
		if is_instance_valid(change[0]):
			change[0].set(change[1], change[2])


func _list_movers() -> void:
	var above: Array[Node] = []
	for node in _scene.carriers:
		while above and not above[-1].is_ancestor_of(node):
			above.pop_back()
		var is_carried := not above.is_empty() and above[-1] is Node2D == node is Node2D
		_movers.append(_Mover.new(node, above[-1] if is_carried else null))
		_movers[-1].path = _scene.path_of(node)
		above.append(node)


func _change(object: Object, property: StringName, value: Variant) -> void:
	_changed.append([object, property, object.get(property)])
	object.set(property, value)


# They would pile up, and all arrive once the watching is over.
func _drop_new_pings() -> void:
	for ping in _host.live.matching(null, null):
		if ping.duration != INF and not _older_pings.has(ping):
			ping.cancel()
