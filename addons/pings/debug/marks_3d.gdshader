// A sphere or line of painter.gd. Custom data: when it was added, and whether it is a sphere.
shader_type spatial;
render_mode unshaded, depth_draw_never, depth_test_disabled, cull_front, fog_disabled;

uniform float now;
uniform float lifetime;

varying flat float is_sphere;

void vertex() {
	float age = (now - INSTANCE_CUSTOM.x) / lifetime;
	is_sphere = INSTANCE_CUSTOM.y;
	COLOR.a *= clamp(2.0 - 2.0 * age, 0.0, 1.0);
	VERTEX *= step(age, 1.0) * (1.0 - is_sphere * 0.15 * smoothstep(0.0, 1.0, 1.0 - 5.0 * age) * step(0.0, age));
}

void fragment() {
	float rim = pow(1.0 - abs(dot(NORMAL, VIEW)), 4.0);
	ALBEDO = COLOR.rgb;
	ALPHA = COLOR.a * (is_sphere > 0.5 ? 0.05 + 0.8 * rim : 1.0);
}
