shader_type spatial;
render_mode unshaded, depth_test_disabled, shadows_disabled;

const vec3 BACK = vec3(0.03, 0.04, 0.08);
const vec3 EMPTY = vec3(0.2, 0.23, 0.32);

uniform vec4 color : source_color = vec4(1.0);
uniform float share : hint_range(0.0, 1.0) = 0.0;

void vertex() {
	// It faces the camera.
	MODELVIEW_MATRIX = mat4(1.0);
	MODELVIEW_MATRIX[3] = VIEW_MATRIX * MODEL_MATRIX[3];
}

void fragment() {
	vec2 at = UV * 2.0 - 1.0;
	float ring = smoothstep(0.58, 0.64, length(at)) - smoothstep(0.86, 0.92, length(at));
	float filled = step(0.5 - atan(at.x, at.y) / TAU, share - 0.001);
	ALBEDO = mix(BACK, mix(EMPTY, color.rgb, filled), ring);
	ALPHA = (1.0 - smoothstep(0.94, 1.0, length(at))) * mix(0.6, 1.0, min(share * 10.0, 1.0));
}
