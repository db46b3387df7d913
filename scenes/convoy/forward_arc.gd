extends PingResponder
## Draws a dotted arc to the listener above it from whoever forwarded a [VisiblePing].

const DOTS_A_METRE := 4.0
const SECONDS := 3.0

@export var dot: Mesh
## How far above a listener's origin the arc starts and ends.
@export var height := 1.4


func _ready() -> void:
	on(VisiblePing, _on_pulse)


func _on_pulse(ping: VisiblePing, locality: PingLocality) -> void:
	var sender := locality.forwarded_by as Node3D
	if not sender:
		return
	var from := sender.global_position + Vector3.UP * height
	var to: Vector3 = get_parent().global_position + Vector3.UP * height
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.albedo_color = ping.color
	var count := ceili(from.distance_to(to) * DOTS_A_METRE)
	for index in count:
		var share := float(index) / count
		var rise := sin(share * PI) * from.distance_to(to) * 0.3
		_add_dot(from.lerp(to, share) + Vector3.UP * rise, material, share * 0.3)


func _add_dot(place: Vector3, material: Material, delay: float) -> void:
	var instance := MeshInstance3D.new()
	instance.mesh = dot
	instance.material_override = material
	instance.position = place
	instance.hide()
	add_child(instance)
	var tween := instance.create_tween()
	tween.tween_callback(instance.show).set_delay(delay)
	tween.tween_callback(instance.queue_free).set_delay(SECONDS)
