// Walls and upper floors hide it, or nobody could tell which floor it is on.
shader_type spatial;
render_mode unshaded, depth_draw_never, cull_disabled, fog_disabled;

#include "patch.gdshaderinc"

void vertex() {
	VERTEX.y += 0.1; // Clear of the floor.
}

void fragment() {
	vec4 colour = shade(UV);
	ALBEDO = colour.rgb;
	ALPHA = colour.a;
}
