class_name Sentry
extends CharacterBody2D
## The legs of a guard or a dog. The senses and the mind are nodes; this only follows the stage.

signal caught_thief
## He has found nobody where he last sensed the thief, and goes on to another place.
signal searched_on(place: Vector2)

const SEARCH_SPEED := 95.0
const CHASE_SPEED := 175.0
const TURN_SPEED := 5.0
const REACH := 22.0
const LOOK_SECONDS := 0.7

@export var walk_map: WalkMap
## A closed path, which he walks from its start. With none he stands where he is put.
@export var patrol: Path2D
## On patrol, in pixels a second.
@export var speed := 60.0
## Off, he stays where he lost the thief.
@export var searches := true

var goal: Vector2

var _last_known: Vector2
var _looked := 0.0
var _progress := 0.0

@onready var mind: PingMind = $Mind
@onready var _post := global_transform


func _physics_process(delta: float) -> void:
	var trace := mind.strongest
	match mind.stage:
		&"suspicious":
			_turn(global_position.angle_to_point(trace.position_2d), delta)
		&"searching":
			_hunt(trace, SEARCH_SPEED, delta)
		&"alerted":
			_hunt(trace, CHASE_SPEED, delta)
			if global_position.distance_to(trace.source.global_position) < REACH:
				caught_thief.emit()
		_:
			_keep_watch(delta)


func begin() -> void:
	global_transform = _post
	_progress = 0.0
	mind.clear()


func _hunt(trace: PingMindTrace, pace: float, delta: float) -> void:
	# Where he saw the thief, the corner that a sound came round, or a fresher part of the trail.
	if trace.position_2d != _last_known:
		_last_known = trace.position_2d
		goal = _last_known
		_looked = 0.0
	if global_position.distance_to(goal) > REACH / 2.0 and _walk_to(goal, pace, delta):
		return
	_looked += delta
	rotation += cos(_looked * TAU / LOOK_SECONDS) * TURN_SPEED * delta
	if searches and _looked >= LOOK_SECONDS:
		_looked = 0.0
		for place in mind.search_points_2d(trace):
			goal = place
			searched_on.emit(place)


func _keep_watch(delta: float) -> void:
	_last_known = Vector2.INF
	if not global_position.is_equal_approx(_place_on_watch()):
		_walk_to(_place_on_watch(), speed, delta)
	elif patrol:
		_progress = fmod(_progress + speed * delta, patrol.curve.get_baked_length())
		_turn(global_position.angle_to_point(_place_on_watch()), delta)
		global_position = _place_on_watch()
	else:
		_turn(_post.get_rotation(), delta)


func _place_on_watch() -> Vector2:
	return patrol.to_global(patrol.curve.sample_baked(_progress)) if patrol else _post.origin


# False if he can get no nearer, as at a shut door.
func _walk_to(place: Vector2, pace: float, delta: float) -> bool:
	var next := walk_map.next_place(global_position, place)
	if next == global_position:
		return false
	_turn(global_position.angle_to_point(next), delta)
	global_position = global_position.move_toward(next, pace * delta)
	return true


func _turn(heading: float, delta: float) -> void:
	rotation = rotate_toward(rotation, heading, TURN_SPEED * delta)
