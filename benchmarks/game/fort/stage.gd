extends SubViewport
## Builds the level of fort.py in a world of its own, moves its bodies, and keeps the tally.

const ROOM := 12.0
const ROOMS_ACROSS := Vector2i(5, 4)
const DOOR_MIDDLE := Vector3(0, 1.25, 0)
const FIRST_LOOK := 2

const _DOORWAY := 2.0
const _BODY_HEIGHT := 0.875
const _NOTICED := 1
const _FORGOTTEN := 1 << 16
const _KNOWN := 1 << 32

var level := Node3D.new()
var floors: Array[Node3D] = []
var doorways: Array[Node3D] = []
var guards: Array[Node3D] = []
var intruders: Array[Node3D] = []

## The coming step, and what happens in it.
var now := 0
var openness: PackedFloat64Array
var sliding := PackedInt32Array()
## Each is an intruder's index, and whether it is loud.
var noises: Array[Vector2i] = []

var _plan: Dictionary
var _next_noise := 0
var _count := 0
var _who := 0
var _what := 0.0


func build(plan: Dictionary, guard_scene: PackedScene) -> void:
	_plan = plan
	own_world_3d = true
	add_child(level)
	for x in ROOMS_ACROSS.x:
		for z in ROOMS_ACROSS.y:
			floors.append(_add(preload("floor.tscn"), Vector3(x + 0.5, 0, z + 0.5) * ROOM))
	for place: Vector3 in plan.pillars:
		_add(preload("pillar.tscn"), place)
	for place: Vector3 in plan.walls:
		_add(preload("wall.tscn"), place, _turn_of_wall(place))
	for place: Vector3 in plan.doors:
		doorways.append(_add(preload("doorway.tscn"), place, _turn_of_wall(place)))
	for pose: Vector3 in plan.posts:
		guards.append(_add(guard_scene, Vector3(pose.x, _BODY_HEIGHT, pose.y), pose.z))
	for _index: int in plan.intruders:
		intruders.append(_add(preload("person.tscn"), Vector3.ZERO))
	openness = plan.openness[0]
	for door in doorways.size():
		_slide(door)


func move(step: int) -> void:
	now = step
	var walkers := intruders + guards
	var poses: PackedVector3Array = _plan.walks[step]
	for index in poses.size():
		walkers[index].position = Vector3(poses[index].x, _BODY_HEIGHT, poses[index].y)
		walkers[index].rotation.y = poses[index].z
	var before := openness
	openness = _plan.openness[step]
	sliding.clear()
	for door in doorways.size():
		if openness[door] != before[door]:
			sliding.append(door)
			_slide(door)
	noises.clear()
	while _next_noise < _plan.noises.size() and _plan.noises[_next_noise][0] == step:
		noises.append(Vector2i(_plan.noises[_next_noise][1], _plan.noises[_next_noise][2]))
		_next_noise += 1


## Counts the signals of a guard's memory.
func watch(guard: int, noticed: Signal, forgotten: Signal) -> void:
	noticed.connect(_on_signal.bind(guard, _NOTICED))
	forgotten.connect(_on_signal.bind(guard, _FORGOTTEN))


func count_trace(guard: int, trace: Object, awareness: float, age: float) -> void:
	var weight := _weight(guard, trace)
	var place: float = (trace.position.x + 2 * trace.position.y + 3 * trace.position.z) / 100
	_count += 1
	_who += weight * _KNOWN * int(trace.is_noticed)
	_what += weight * (2 * awareness + trace.strength + age / 4 + place)


## The sums of fort_referee.py, over the signals and traces counted since the last call.
func take_tally() -> Array:
	var tally := [_count, _who, _what]
	_count = 0
	_who = 0
	_what = 0.0
	return tally


func _add(scene: PackedScene, place: Vector3, turn := 0.0) -> Node3D:
	var node: Node3D = scene.instantiate()
	node.position = place
	node.rotation.y = turn
	level.add_child(node)
	return node


func _turn_of_wall(place: Vector3) -> float:
	return -PI / 2 if fmod(place.x, ROOM) == 0.0 else 0.0


func _slide(door: int) -> void:
	doorways[door].get_node(^"Door").position.x = _DOORWAY * openness[door]


func _on_signal(trace: Object, guard: int, kind: int) -> void:
	_who += _weight(guard, trace) * kind


func _weight(guard: int, trace: Object) -> int:
	return 1 + guard * intruders.size() + intruders.find(trace.source)
