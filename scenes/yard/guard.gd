class_name Guard
extends CharacterBody3D
## A guard's legs. His eyes, ears and mind are nodes with no script; this only follows the stage.

const SEARCH_SPEED := 2.2
const CHASE_SPEED := 4.4
const TURN_SPEED := 5.0

## A closed path, which he walks from its start.
@export var patrol: Path3D
## On patrol, in metres a second.
@export var speed := 1.5

var _progress := 0.0

@onready var _mind: PingMind = $Mind
@onready var _agent: NavigationAgent3D = $Agent


func _physics_process(delta: float) -> void:
	var from := global_position
	match _mind.stage:
		&"suspicious":
			_face(_mind.strongest.position, delta)
		&"searching":
			_walk_to(_guess(_mind.strongest), SEARCH_SPEED, delta)
		&"alerted":
			_walk_to(_guess(_mind.strongest), CHASE_SPEED, delta)
		_:
			_keep_patrol(delta)
	$Figure.stride(from.distance_to(global_position) / delta, delta)


## The last known place, and as that grows stale a spiral round it, a different one for each guard.
func _guess(trace: PingMindTrace) -> Vector3:
	var way := Vector3.FORWARD.rotated(Vector3.UP, trace.age * 0.7 + get_index() * 1.6)
	return trace.position + way * minf(trace.age * 0.4, 2.5)


func _keep_patrol(delta: float) -> void:
	if global_position.distance_to(_place_on_patrol()) > 0.2:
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
	_face(next, delta)
	global_position = global_position.move_toward(next, pace * delta)


func _face(place: Vector3, delta: float) -> void:
	var way := (place - global_position).slide(Vector3.UP)
	if way.length() > 0.001:
		rotation.y = rotate_toward(rotation.y, atan2(-way.x, -way.z), TURN_SPEED * delta)


func _on_grasp_body_entered(body: Node3D) -> void:
	if body is Thief:
		body.caught.emit(self)
