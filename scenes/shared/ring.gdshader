shader_type spatial;
render_mode unshaded, depth_draw_never, shadows_disabled;

uniform vec4 color : source_color = vec4(1.0);
uniform float radius = 1.0;
uniform float progress : hint_range(0.0, 1.0) = 0.0;

void fragment() {
	float front = radius * (1.0 - pow(1.0 - progress, 2.5));
	// In metres, so that small and large rings have the same line.
	float behind = front - length(UV * 2.0 - 1.0) * radius;
	float line = 1.0 - smoothstep(0.08, 0.14, behind);
	float wake = 0.3 * exp(-behind * 1.6);
	float fade = 1.0 - smoothstep(0.4, 1.0, progress);
	ALBEDO = color.rgb;
	ALPHA = color.a * fade * smoothstep(0.0, 0.04, behind) * clamp(line + wake, 0.0, 1.0);
}
