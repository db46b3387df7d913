class_name Guard
extends CharacterBody3D
## A guard's legs. His eyes, ears and mind are nodes with no script; this only follows the stage.

const SEARCH_SPEED := 2.2
const CHASE_SPEED := 4.4
const TURN_SPEED := 5.0
const LOOK_SPEED := 2.5

## A closed path, which he walks from its start.
@export var patrol: Path3D
## On patrol, in metres a second.
@export var speed := 1.5

var _progress := 0.0
var _lead := Vector3.INF
var _goal := Vector3.ZERO

@onready var _mind: PingMind = $Mind
@onready var _agent: NavigationAgent3D = $Agent


func _physics_process(delta: float) -> void:
	var from := global_position
	match _mind.stage:
		&"suspicious":
			_face(_mind.strongest.position, delta)
		&"searching":
			_hunt(SEARCH_SPEED, delta)
		&"alerted":
			_hunt(CHASE_SPEED, delta)
		_:
			_keep_patrol(delta)
	$Figure.stride(from.distance_to(global_position) / delta, delta)


## He goes to the last known place whenever that changes, and looks round wherever he arrives.
func _hunt(pace: float, delta: float) -> void:
	if _lead != _mind.strongest.position:
		_lead = _mind.strongest.position
		_goal = _lead
	_walk_to(_goal, pace, delta)
	if _agent.is_navigation_finished():
		rotate_y(LOOK_SPEED * delta)


func _keep_patrol(delta: float) -> void:
	if global_position.distance_to(_place_on_patrol()) > 0.25:
		_walk_to(_place_on_patrol(), speed, delta)
	else:
		_progress = fmod(_progress + speed * delta, patrol.curve.get_baked_length())
		_face(_place_on_patrol(), delta)
		global_position = _place_on_patrol()


func _place_on_patrol() -> Vector3:
	return patrol.to_global(patrol.curve.sample_baked(_progress))


func _walk_to(goal: Vector3, pace: float, delta: float) -> void:
	_agent.target_position = goal
	var next := _agent.get_next_path_position().slide(Vector3.UP)
	if not _agent.is_navigation_finished():
		_face(next, delta)
		global_position = global_position.move_toward(next, pace * delta)


func _face(place: Vector3, delta: float) -> void:
	var way := (place - global_position).slide(Vector3.UP)
	if way.length() > 0.001:
		rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), TURN_SPEED * delta)


## Once he has been to a place, his mind gives him the next, and never one that another guard has.
func _on_rethink_timeout() -> void:
	if _mind.stage in [&"searching", &"alerted"] and _agent.is_navigation_finished():
		for place in _mind.search_points(_mind.strongest):
			_goal = place


func _on_grasp_body_entered(body: Node3D) -> void:
	if body is Thief:
		body.caught.emit(self)
