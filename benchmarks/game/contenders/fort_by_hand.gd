extends "../contender.gd"
## The fort's senses, written for this one game. Range and cone come before any ray.

const Acoustics := preload("../fort/by_hand/acoustics.gd")
const Guard := preload("../fort/by_hand/guard.gd")
const Stage := preload("../fort/stage.gd")

const SIGHT := 20.0
const COSINE := cos(deg_to_rad(100.0 / 2))
const TICKS_A_LOOK := 6
const FOOTSTEP := 8.0
const CRASH := 20.0

var _stage := Stage.new()
var _guards: Array[Guard] = []
var _acoustics := Acoustics.new()
var _query := PhysicsRayQueryParameters3D.new()
var _looks_at := Stage.FIRST_LOOK
var _lapses_at := 0


func set_up(description: Dictionary) -> void:
	add_child(_stage)
	_stage.build(description.options, preload("../fort/by_hand/guard.tscn"))
	_guards.assign(_stage.guards)
	for index in _guards.size():
		_stage.watch(index, _guards[index].noticed, _guards[index].forgotten)
	for door in _stage.doorways.size():
		_acoustics.add_door(_stage.doorways[door], _stage.openness[door])
	_query.collision_mask = 1


func move(step_number: int) -> void:
	_stage.move(step_number)


func step() -> void:
	var now := _stage.now
	for door in _stage.sliding:
		_acoustics.doors[door].openness = _stage.openness[door]
	if now >= _looks_at:
		_looks_at += TICKS_A_LOOK
		_look(now)
	for noise in _stage.noises:
		_acoustics.sound(_stage.intruders[noise.x], CRASH if noise.y else FOOTSTEP, _guards, now)
	if now >= _lapses_at:
		_forget(now)


func take_tally() -> Array:
	var now := _stage.now
	for index in _guards.size():
		for trace: Guard.Trace in _guards[index].traces.values():
			_stage.count_trace(
				index, trace, trace.awareness_at(now), (now - trace.sensed_at) / 60.0
			)
	return _stage.take_tally()


func _look(now: int) -> void:
	var space := _stage.level.get_world_3d().direct_space_state
	var intruders := _stage.intruders
	var places := PackedVector3Array()
	for intruder in intruders:
		places.append(intruder.global_position)
	for guard in _guards:
		var head := guard.head.global_transform
		var eyes := head.origin
		for place in places:
			var distance := eyes.distance_to(place)
			if distance > SIGHT or head.basis.z.dot(eyes - place) < COSINE * distance:
				continue
			_query.from = eyes
			_query.to = place
			if space.intersect_ray(_query).is_empty():
				guard.sense(intruders[places.find(place)], place, 1.0 - distance / SIGHT, now)


func _forget(now: int) -> void:
	_lapses_at = now + Guard.SPAN
	for guard in _guards:
		if guard.lapses_at <= now:
			guard.forget_the_lapsed(now)
		if guard.lapses_at < _lapses_at:
			_lapses_at = guard.lapses_at
