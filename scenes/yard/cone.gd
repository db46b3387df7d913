extends MeshInstance3D
## Paints on the ground what a pair of eyes can see, in the colour of their awareness.

const RAYS := 20
const CALM := Color(1.0, 0.93, 0.6, 0.22)
const ALERT := Color(1.0, 0.25, 0.15, 0.45)

@export var eyes: PingListener3D
@export var memory: PingMemory

var _fan := ImmediateMesh.new()


func _ready() -> void:
	mesh = _fan
	set_physics_process(DisplayServer.get_name() != "headless")


func _physics_process(_delta: float) -> void:
	var traces := memory.get_traces()
	var colour := CALM.lerp(ALERT, traces[0].awareness if traces else 0.0)
	_fan.clear_surfaces()
	_fan.surface_begin(Mesh.PRIMITIVE_TRIANGLE_STRIP)
	for ray in RAYS + 1:
		var angle := deg_to_rad(eyes.cone_angle) * (float(ray) / RAYS - 0.5)
		_fan.surface_set_color(Color(colour, colour.a * 1.5))
		_fan.surface_add_vertex(Vector3.ZERO)
		_fan.surface_set_color(colour)
		_fan.surface_add_vertex(_reach(Vector3.FORWARD.rotated(Vector3.UP, angle)))
	_fan.surface_end()


func _reach(way: Vector3) -> Vector3:
	var from := eyes.global_position
	var query := PhysicsRayQueryParameters3D.create(from, eyes.to_global(way * eyes.max_range), 1)
	var hit := get_world_3d().direct_space_state.intersect_ray(query)
	return way * (from.distance_to(hit.position) if hit else eyes.max_range)
