class_name Guard
extends CharacterBody3D
## Keeps a post or walks a beat, until its senses give it something to look at or walk to.

enum State { ON_DUTY, LOOKING, INVESTIGATING, CHASING, SEARCHING, RETURNING }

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
			_follow_lead(2.0, delta)
			_lose_patience(delta)
		State.CHASING:
			_follow_lead(0.9, delta)
		State.SEARCHING:
			if global_position.distance_to(_spot) > 0.6:
				_follow_lead(0.0, delta)
			else:
				rotate_y(delta * 2.0)
		State.RETURNING:
			if _trail.is_empty():
				state = State.ON_DUTY
			elif _approach(_trail[-1], 0.9, CALM_SPEED, delta):
				_trail.pop_back()
	if move_and_slide() and get_last_slide_collision().get_collider() is YardDoor:
		get_last_slide_collision().get_collider().is_open = true
	_figure.stride(velocity.length(), delta)


func look_towards(spot: Vector3) -> void:
	_attend(State.LOOKING, spot, LOOK_SECONDS)
	_badge.pop("?", StoryPing.WARY)


func investigate(spot: Vector3) -> void:
	if not is_hunting():
		_attend(State.INVESTIGATING, spot, INVESTIGATE_SECONDS)
		_badge.pop("!", StoryPing.BAD)


func chase(spot: Vector3) -> void:
	_attend(State.CHASING, spot, INF)
	_badge.pop("!!", StoryPing.BAD)


## Goes on to where the chase was leading, and looks round there until [method give_up].
func search() -> void:
	state = State.SEARCHING
	_badge.pop("?", StoryPing.BAD)


func give_up() -> void:
	if state != State.LOOKING:
		StoryPing.tell("%s gives up and goes back." % title)
	state = State.RETURNING
	_badge.text = ""


func is_hunting() -> bool:
	return state in [State.CHASING, State.SEARCHING]


## Shows how loud a noise would be to this guard; with 0, nothing.
func show_forecast(attenuation: float) -> void:
	$Forecast.text = "%d%%" % ceili(attenuation * 100) if attenuation else ""


func _follow_lead(gap: float, delta: float) -> void:
	if _trail.is_empty() or global_position.distance_to(_trail[-1]) > 1.0:
		_trail.append(global_position)
	_approach(_spot, gap, ALERT_SPEED, delta)


func _attend(new_state: State, spot: Vector3, seconds: float) -> void:
	state = new_state
	_spot = Vector3(spot.x, 0.0, spot.z)
	_patience = seconds


func _lose_patience(delta: float) -> void:
	_patience -= delta
	if _patience <= 0.0:
		give_up()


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
