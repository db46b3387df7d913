// Bricks, paving and planks, laid out in world space so that boxes of any size match.
shader_type spatial;

uniform vec3 color : source_color;
uniform vec3 other_color : source_color;
uniform vec3 joint_color : source_color;
// Covers the faces that point up, by its alpha.
uniform vec4 cap_color : source_color = vec4(0.0);
uniform vec2 block_size = vec2(1.0);
uniform float joint_width = 0.03;

varying vec3 place;
varying vec3 facing;

void vertex() {
	place = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xyz;
	facing = abs(mat3(MODEL_MATRIX) * NORMAL);
}

void fragment() {
	bool is_top = facing.y > 0.7;
	vec2 at = (is_top ? place.xz : (facing.x > facing.z ? place.zy : place.xy)) / block_size;
	at.x += 0.5 * floor(at.y);
	float pick = fract(sin(dot(floor(at), vec2(12.99, 78.23))) * 437.585);
	vec2 inset = (0.5 - abs(fract(at) - 0.5)) * block_size;
	float block = smoothstep(0.0, joint_width, min(inset.x, inset.y));
	vec3 surface = mix(joint_color, mix(color, other_color, pick), block);
	ALBEDO = is_top ? mix(surface, cap_color.rgb, cap_color.a) : surface;
	ROUGHNESS = 1.0;
	SPECULAR = 0.1;
}
