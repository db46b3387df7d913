extends SubViewport
## Builds the yard of night.py in a world of its own, moves its bodies, and keeps the tally.

const FIRST_LOOK := 2
const TICKS_A_LOOK := 6
const AMBIENT := 0.125
const POINTS: PackedVector3Array = [
	Vector3(0, 1.65, 0),
	Vector3(-0.3, 1.35, 0),
	Vector3(0.3, 1.35, 0),
	Vector3(0, 1, 0),
	Vector3(0, 0.45, 0),
]
const EYES := Vector3(0, 1.625, 0)
const RATE := 4.0
const DECAY := 0.25
## By rank, from that of no stage.
const STAGES: Array[StringName] = [&"", &"suspicious", &"searching", &"alerted"]
const AT: PackedFloat64Array = [0.0, 0.2, 0.55, 1.0]
const HOLD: PackedFloat64Array = [0.0, 1.01, 2.01, 3.01]

var level := Node3D.new()
var lamps: Array[OmniLight3D] = []
var guards: Array[CharacterBody3D] = []
var intruders: Array[CharacterBody3D] = []
## The coming step.
var now := 0

var _plan: Dictionary
var _dark_lamp := 0
var _count := 0
var _who := 0
var _what := 0.0


func build(plan: Dictionary) -> void:
	_plan = plan
	own_world_3d = true
	add_child(level)
	_add_wall(Vector3(-10, -1, -10), Vector3(plan.side + 10, 0, plan.side + 10))
	for index: int in plan.lows.size():
		_add_wall(plan.lows[index], plan.highs[index])
	for place: Vector3 in plan.lamps:
		var lamp := OmniLight3D.new()
		lamp.position = place
		lamp.omni_range = 10.0
		lamp.light_energy = 2.0
		level.add_child(lamp)
		lamps.append(lamp)
	for pose: Vector3 in plan.guards[0]:
		guards.append(_add_person(pose))
	for pose: Vector3 in plan.intruders[0]:
		intruders.append(_add_person(pose))


func move(step: int) -> void:
	now = step
	var ticks := maxi(step - FIRST_LOOK, 0)
	@warning_ignore("integer_division")
	var look: int = ticks / TICKS_A_LOOK % _plan.guards.size()
	var on := float(ticks % TICKS_A_LOOK) / TICKS_A_LOOK
	_walk(guards, _plan.guards, look, on)
	_walk(intruders, _plan.intruders, look, on)
	lamps[_dark_lamp].show()
	_dark_lamp = look % lamps.size()
	lamps[_dark_lamp].hide()


## Counts the signals of a guard's mind.
func watch(guard: int, stage_changed: Signal) -> void:
	stage_changed.connect(_on_stage_changed.bind(guard))


## The sums of night_referee.py, over the changes of stage since the last call.
func take_tally() -> Array:
	var tally := [_count, _who, _what]
	_count = 0
	_who = 0
	_what = 0.0
	return tally


func _walk(people: Array[CharacterBody3D], poses: Array, look: int, on: float) -> void:
	var from: PackedVector3Array = poses[look]
	var to: PackedVector3Array = poses[(look + 1) % poses.size()]
	for index in people.size():
		var pose := from[index].lerp(to[index], on)
		people[index].position = Vector3(pose.x, 0, pose.y)
		people[index].rotation.y = lerp_angle(from[index].z, to[index].z, on)


func _add_wall(low: Vector3, high: Vector3) -> void:
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = high - low
	var wall := StaticBody3D.new()
	wall.position = (low + high) / 2
	wall.add_child(shape)
	level.add_child(wall)


func _add_person(pose: Vector3) -> CharacterBody3D:
	var person: CharacterBody3D = preload("../fort/person.tscn").instantiate()
	person.get_node(^"Shape").position.y = 0.875
	person.position = Vector3(pose.x, 0, pose.y)
	level.add_child(person)
	return person


func _on_stage_changed(trace: Object, _before: StringName, after: StringName, guard: int) -> void:
	var weight := 1 + guard * intruders.size() + intruders.find(trace.source)
	_count += 1
	_who += weight * (STAGES.find(after) + 1)
	_what += weight * trace.position.x
