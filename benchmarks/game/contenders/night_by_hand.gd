extends "../contender.gd"
## The night's senses, written for this one game. Range and zones come before any ray, and a point's
## light is worked out only once somebody has a clear line to it.

const Mind := preload("../night/mind.gd")
const Stage := preload("../night/stage.gd")
const Trace := Mind.Trace

const MARGIN := 1.1
# No point is further than this from an intruder's middle, at the eyes' height.
const BULK := 1.25
const REACH := 20.0 * MARGIN + BULK
const SIDE_REACH := 10.0 * MARGIN + BULK
const BACK_REACH := 1.5 * MARGIN + BULK
const FOCUS := cos(deg_to_rad(30.0))
const WIDE_FOCUS := cos(deg_to_rad(30.0 * MARGIN))
const SIDES := cos(deg_to_rad(80.0))
const WIDE_SIDES := cos(deg_to_rad(80.0 * MARGIN))
const HEIGHT := cos(deg_to_rad(60.0))
const WIDE_HEIGHT := cos(deg_to_rad(60.0 * MARGIN))
const LAMP_RANGE := 10.0

var _stage := Stage.new()
var _minds: Array[Mind] = []
var _query := PhysicsRayQueryParameters3D.new()
var _looks_at := Stage.FIRST_LOOK
var _watched: Array[Trace] = []
# Those whose stage is yet to change, and the first time at which one may.
var _pending: Dictionary[Trace, bool] = {}
var _due := INF

# Of the look in hand.
var _space: PhysicsDirectSpaceState3D
var _lamp_places := PackedVector3Array()
var _lamp_energies := PackedFloat64Array()
# By intruder; null until they are wanted.
var _lamps_near := []
# By intruder and point; below 0 until it is wanted.
var _light := PackedFloat64Array()


func set_up(description: Dictionary) -> void:
	add_child(_stage)
	_stage.build(description.options)
	for guard in _stage.guards:
		var mind := Mind.new()
		mind.position = Stage.EYES
		mind.traces.resize(_stage.intruders.size())
		guard.add_child(mind)
		_stage.watch(_minds.size(), mind.stage_changed)
		_minds.append(mind)
	_lamps_near.resize(_stage.intruders.size())
	_light.resize(_stage.intruders.size() * Stage.POINTS.size())
	_query.collision_mask = 1


func move(step_number: int) -> void:
	_stage.move(step_number)


func step() -> void:
	var now := _stage.now / 60.0
	var changes := _restage(now) if now >= _due else []
	if _stage.now >= _looks_at:
		_looks_at += Stage.TICKS_A_LOOK
		_look(now)
	for change: Array in changes:
		var trace: Trace = change[0]
		trace.mind.stage_changed.emit(trace, Stage.STAGES[change[1]], Stage.STAGES[trace.rank])


func take_tally() -> Array:
	return _stage.take_tally()


func _restage(now: float) -> Array:
	var changes := []
	_due = INF
	for trace: Trace in _pending.keys():
		while trace.due <= now:
			changes.append([trace, trace.restage()])
		if trace.due == INF:
			_pending.erase(trace)
		elif trace.due < _due:
			_due = trace.due
	return changes


func _look(now: float) -> void:
	_space = _stage.level.get_world_3d().direct_space_state
	_read_lamps()
	var places := PackedVector3Array()
	var bodies: Array[PackedVector3Array] = []
	for intruder in _stage.intruders:
		places.append(intruder.global_position + Stage.EYES)
		bodies.append(intruder.global_transform * Stage.POINTS)
	var before := _watched
	_watched = []
	for mind in _minds:
		var head := mind.global_transform
		var index := -1
		for place in places * head:
			index += 1
			var distance := place.length()
			if distance > REACH or place.z > BULK and distance > BACK_REACH:
				continue
			if distance > SIDE_REACH and 2.0 * BULK - place.z < WIDE_FOCUS * distance:
				continue
			var trace := mind.traces[index]
			var strength := _strength(
				head, bodies[index], index, trace != null and trace.rise > 0.0
			)
			if strength > 0.0:
				trace = trace if trace else _add_trace(mind, index)
				trace.see(places[index] - Stage.EYES, strength, now)
				_watched.append(trace)
				_note(trace)
	for trace in before:
		if trace.seen_at != now:
			trace.sense(0.0, now)
			_note(trace)


func _add_trace(mind: Mind, index: int) -> Trace:
	var trace := Trace.new()
	trace.mind = mind
	trace.source = _stage.intruders[index]
	mind.traces[index] = trace
	return trace


func _note(trace: Trace) -> void:
	if trace.due < INF:
		_pending[trace] = true
		_due = minf(_due, trace.due)


func _strength(head: Transform3D, body: PackedVector3Array, index: int, is_watched: bool) -> float:
	var total := 0.0
	var most := 0.99 if is_watched else 1.0
	var number := -1
	for way in body * head:
		number += 1
		var distance := way.length()
		var level := sqrt(way.x * way.x + way.z * way.z)
		var ahead := -way.z / level
		level /= distance
		var strength: float
		if distance <= 20.0 and ahead >= FOCUS and level >= FOCUS:
			strength = 1.0 - minf(distance / 20.0, most)
		elif distance <= 10.0 and ahead >= SIDES and level >= HEIGHT:
			strength = 0.4 * (1.0 - minf(distance / 10.0, most))
		elif distance <= 1.5:
			strength = 0.3 * (1.0 - minf(distance / 1.5, most))
		elif not is_watched:
			continue
		elif distance <= 20.0 * MARGIN and ahead >= WIDE_FOCUS and level >= WIDE_FOCUS:
			strength = 1.0 - minf(distance / 20.0, most)
		elif distance <= 10.0 * MARGIN and ahead >= WIDE_SIDES and level >= WIDE_HEIGHT:
			strength = 0.4 * (1.0 - minf(distance / 10.0, most))
		elif distance <= 1.5 * MARGIN:
			strength = 0.3 * (1.0 - most)
		else:
			continue
		_query.from = body[number]
		_query.to = head.origin
		if _space.intersect_ray(_query).is_empty():
			var slot := index * body.size() + number
			if _light[slot] < 0.0:
				_light[slot] = _light_on(body, number, index)
			total += strength * _light[slot]
	return total / body.size()


func _read_lamps() -> void:
	_lamp_places.clear()
	_lamp_energies.clear()
	for lamp in _stage.lamps:
		if lamp.visible:
			_lamp_places.append(lamp.global_position)
			_lamp_energies.append(lamp.light_energy)
	_lamps_near.fill(null)
	_light.fill(-1.0)


# The query starts at the point already.
func _light_on(body: PackedVector3Array, number: int, index: int) -> float:
	if _lamps_near[index] == null:
		var near := PackedInt32Array()
		var head := body[0]
		for lamp in _lamp_places.size():
			if _lamp_places[lamp].distance_to(head) < LAMP_RANGE + BULK:
				near.append(lamp)
		_lamps_near[index] = near
	var light := Stage.AMBIENT
	for lamp: int in _lamps_near[index]:
		var distance := _lamp_places[lamp].distance_to(body[number])
		if distance < LAMP_RANGE:
			_query.to = _lamp_places[lamp]
			if _space.intersect_ray(_query).is_empty():
				light += _lamp_energies[lamp] * (1.0 - (distance / LAMP_RANGE) ** 4) ** 2 / distance
				if light >= 1.0:
					return 1.0
	return light
