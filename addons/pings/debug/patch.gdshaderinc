// The shading of a patch: see Patch in pings_py/protocol/replies.py.
uniform vec4 low : source_color;
uniform vec4 high : source_color;
// Contour lines part the levels into this many bands, unless it is 0.
uniform float bands;
uniform float opacity = 1.0;

vec4 shade(vec2 shades) {
	vec4 colour = mix(low, high, clamp(shades.x, 0.0, 1.0));
	float band = shades.x * bands;
	float slope = fwidth(band);
	float contour = slope > 1e-4 ? 1.0 - clamp(abs(band - round(band)) / slope, 0.0, 1.0) : 0.0;
	colour.a = mix(colour.a, 0.85, contour);
	colour.a *= min(shades.x, shades.y) > 0.0 ? opacity : 0.0;
	return colour;
}
