class_name Guard
extends CharacterBody3D
## Keeps a post or walks a beat, until its senses give it something to look at or walk to.

enum State { ON_DUTY, LOOKING, INVESTIGATING, RETURNING }

const CALM_SPEED := 1.7
const ALERT_SPEED := 2.8
const LOOK_SECONDS := 2.0
const INVESTIGATE_SECONDS := 5.0

## From its post to the far end of its beat. With zero it stands still.
@export var beat := Vector3.ZERO

var state := State.ON_DUTY

var _spot := Vector3.ZERO
var _patience := 0.0
var _is_outbound := true
# The way that it came, so that it gets back round walls.
var _trail: Array[Vector3] = []

@onready var title := name.capitalize()
@onready var _post := global_transform
@onready var _badge: Badge = $Badge
@onready var _figure: Figure = $Figure


func _physics_process(delta: float) -> void:
	velocity = Vector3.ZERO
	match state:
		State.ON_DUTY:
			_keep_post(delta)
		State.LOOKING:
			_face(_spot - global_position, delta)
			_lose_patience(delta)
		State.INVESTIGATING:
			if _trail.is_empty() or global_position.distance_to(_trail[-1]) > 1.0:
				_trail.append(global_position)
			_approach(_spot, 2.0, ALERT_SPEED, delta)
			_lose_patience(delta)
		State.RETURNING:
			if _trail.is_empty():
				state = State.ON_DUTY
			elif _approach(_trail[-1], 0.9, CALM_SPEED, delta):
				_trail.pop_back()
	move_and_slide()
	_figure.stride(velocity.length(), delta)


func look_towards(spot: Vector3) -> void:
	_attend(State.LOOKING, spot, LOOK_SECONDS)
	_badge.pop("?", StoryPing.WARY)


func investigate(spot: Vector3) -> void:
	_attend(State.INVESTIGATING, spot, INVESTIGATE_SECONDS)
	_badge.pop("!", StoryPing.BAD)


func _attend(new_state: State, spot: Vector3, seconds: float) -> void:
	state = new_state
	_spot = Vector3(spot.x, 0.0, spot.z)
	_patience = seconds


func _lose_patience(delta: float) -> void:
	_patience -= delta
	if _patience <= 0.0:
		if state == State.INVESTIGATING:
			StoryPing.tell("%s gives up and goes back." % title)
		state = State.RETURNING
		_badge.text = ""


func _keep_post(delta: float) -> void:
	var goal := _post.origin + beat if _is_outbound else _post.origin
	if global_position.distance_to(goal) > 0.2:
		_approach(goal, 0.0, CALM_SPEED, delta)
	elif beat:
		_is_outbound = not _is_outbound
	else:
		_face(-_post.basis.z, delta)


## Returns whether it is already within [param gap] of the goal.
func _approach(goal: Vector3, gap: float, speed: float, delta: float) -> bool:
	var way := goal - global_position
	_face(way, delta)
	if way.length() > gap:
		velocity = way.normalized() * speed
	return way.length() <= gap


func _face(way: Vector3, delta: float) -> void:
	rotation.y = lerp_angle(rotation.y, atan2(-way.x, -way.z), delta * 8.0)
