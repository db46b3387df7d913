extends PingResponder
## Draws each pulse of a type of ping as a ring that grows to the ping's radius.

@export var ring_scene: PackedScene
## It needs a [code]color[/code].
@export var type: Script = VisiblePing


func _ready() -> void:
	on(type, _on_pulse)


func _on_pulse(ping: Ping, _locality: PingLocality) -> void:
	var ring: MeshInstance3D = ring_scene.instantiate()
	ring.position = Vector3(ping.position.x, 0.08, ping.position.z)
	ring.scale = Vector3(ping.radius, 1.0, ping.radius)
	add_child(ring)
	var material := ring.material_override as ShaderMaterial
	material.set_shader_parameter(&"color", ping.color)
	material.set_shader_parameter(&"radius", ping.radius)
	var tween := ring.create_tween()
	tween.tween_property(material, ^"shader_parameter/progress", 1.0, 0.7 + ping.radius * 0.04)
	tween.tween_callback(ring.queue_free)
