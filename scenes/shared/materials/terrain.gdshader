// Grass or sand: soft patches of two colours.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec3 other_color : source_color;

varying vec2 place;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 at = place * 0.35 + sin(place.yx * 0.6) * 0.6 + sin(place.yx * 1.7) * 0.15;
	float height = sin(at.x) + sin(at.y * 1.3 + at.x * 0.4);
	float shade = smoothstep(-0.7, -0.6, height) + smoothstep(0.6, 0.7, height);
	ALBEDO = mix(color, other_color, shade * 0.5);
	ROUGHNESS = 1.0;
	SPECULAR = 0.0;
}
