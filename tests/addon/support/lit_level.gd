extends "res://tests/addon/support/level.gd"
## A level at night, and builders for its lamps.

## What [method put_lamp] gives, to within 0.001 at 2 m.
const LIT := 0.5


func start_level(is_flat := false) -> void:
	super(is_flat)
	Pings.ambient_light = 0


func put_light(godot_light: Node, where: Variant, values := {}, parent := level) -> Node:
	add(godot_light, values, parent).global_position = where
	godot_light.add_child(PingLight2D.new() if flat else PingLight3D.new())
	return godot_light


## An even one: in 3D it barely fades near by, and in 2D it is a square of 20 m.
func put_lamp(where: Variant, parent := level) -> Node:
	if not flat:
		var values := {omni_range = 20, omni_attenuation = 0, light_energy = LIT}
		return put_light(OmniLight3D.new(), where, values, parent)
	var gradient: Gradient = with(Gradient.new(), {colors = [Color.WHITE, Color.WHITE]})
	var texture := GradientTexture2D.new()
	with(texture, {gradient = gradient, width = 320, height = 320, fill = texture.FILL_RADIAL})
	with(texture, {fill_from = Vector2(0.5, 0.5), fill_to = Vector2(1, 0.5)})
	return put_light(PointLight2D.new(), where, {texture = texture, energy = LIT}, parent)


func light(where: Variant, source: Node = null) -> float:
	return Pings.light_at_2d(where, source) if flat else Pings.light_at(where, source)
