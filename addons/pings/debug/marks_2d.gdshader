// A circle or line of painter.gd. Custom data: when it was added, and whether it is a circle.
shader_type canvas_item;
render_mode unshaded;

uniform float now;
uniform float lifetime;

varying flat float is_circle;
varying vec2 point;

void vertex() {
	float age = (now - INSTANCE_CUSTOM.x) / lifetime;
	is_circle = INSTANCE_CUSTOM.y;
	point = VERTEX;
	COLOR.a *= clamp(2.0 - 2.0 * age, 0.0, 1.0);
	VERTEX *= step(age, 1.0) * (1.0 - is_circle * 0.15 * smoothstep(0.0, 1.0, 1.0 - 5.0 * age) * step(0.0, age));
}

void fragment() {
	float out_by = length(point);
	COLOR.a *= is_circle > 0.5 ? step(out_by, 1.0) * (0.06 + 0.7 * pow(out_by, 40.0)) : 1.0;
}
