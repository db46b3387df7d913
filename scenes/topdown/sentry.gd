extends Node2D
## Turns towards what it hears, keeps its eyes on whom it has seen, and turns back on forgetting.

const RAYS := 32
const CALM := Color(1.0, 0.93, 0.6, 0.2)
const ALERT := Color(1.0, 0.25, 0.15, 0.45)
const LISTENING_SECONDS := 3.0

var _heading: float
var _listens_until := 0.0

@onready var _title := name.capitalize()
@onready var _post := rotation
@onready var _cone: Polygon2D = $Cone
@onready var _eyes: PingListener2D = $Eyes
@onready var _memory: PingMemory = $Eyes/Memory


func _physics_process(delta: float) -> void:
	var traces := _memory.get_traces()
	if traces and traces[0].is_noticed:
		_heading = global_position.angle_to_point(traces[0].position_2d)
	elif Pings.time >= _listens_until:
		_heading = _post
	rotation = lerp_angle(rotation, _heading, delta * 4.0)
	_paint_cone(traces[0].awareness if traces else 0.0)


func _paint_cone(awareness: float) -> void:
	var outline := PackedVector2Array([Vector2.ZERO])
	for ray in RAYS + 1:
		var angle := deg_to_rad(_eyes.cone_angle) * (float(ray) / RAYS - 0.5)
		outline.append(_reach(Vector2.from_angle(angle)))
	_cone.polygon = outline
	_cone.color = CALM.lerp(ALERT, awareness)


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
