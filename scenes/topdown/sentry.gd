extends Node2D
## Turns towards what it hears, keeps its eyes on whom it has seen, and turns back on forgetting.

const RAYS := 32
const CALM := Color(1.0, 0.93, 0.6, 0.2)
const ALERT := Color(1.0, 0.25, 0.15, 0.45)
const LISTENING_SECONDS := 3.0

var _heading: float
var _listens_until := 0.0
var _cone := PackedVector2Array()

@onready var _title := name.capitalize()
@onready var _post := rotation
@onready var _eyes: PingListener2D = $Eyes
@onready var _memory: PingMemory = $Eyes/Memory


func _physics_process(delta: float) -> void:
	var traces := _memory.get_traces()
	if traces and traces[0].is_noticed:
		_heading = global_position.angle_to_point(traces[0].position_2d)
	elif Pings.time >= _listens_until:
		_heading = _post
	rotation = lerp_angle(rotation, _heading, delta * 4.0)
	_cone = [Vector2.ZERO]
	for ray in RAYS + 1:
		_cone.append(
			_reach(Vector2.from_angle(deg_to_rad(_eyes.cone_angle) * (1.0 * ray / RAYS - 0.5)))
		)
	queue_redraw()


func _draw() -> void:
	var traces := _memory.get_traces()
	if _cone:
		draw_colored_polygon(_cone, CALM.lerp(ALERT, traces[0].awareness if traces else 0.0))
	draw_circle(Vector2.ZERO, 15.0, StoryPing.BAD, true, -1.0, true)
	draw_circle(Vector2(9, 0), 4.0, Color("1b2638"), true, -1.0, true)


func _reach(way: Vector2) -> Vector2:
	var query := PhysicsRayQueryParameters2D.create(
		global_position, to_global(way * _eyes.max_range), 1
	)
	var hit := get_world_2d().direct_space_state.intersect_ray(query)
	return to_local(hit.position) if hit else way * _eyes.max_range


func _on_hearing_pinged(_step: Ping, locality: PingLocality) -> void:
	if Pings.time >= _listens_until:
		StoryPing.tell(
			"%s hears steps at %d%%." % [_title, locality.attenuation * 100], StoryPing.WARY
		)
	_listens_until = Pings.time + LISTENING_SECONDS
	_heading = global_position.angle_to_point(locality.origin_2d)


func _on_memory_noticed(_trace: PingTrace) -> void:
	StoryPing.tell("%s spots the thief." % _title, StoryPing.BAD)


func _on_memory_forgotten(_trace: PingTrace) -> void:
	StoryPing.tell("%s forgets the thief." % _title)
