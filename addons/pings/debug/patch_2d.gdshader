shader_type canvas_item;
render_mode unshaded;

#include "patch.gdshaderinc"

void fragment() {
	COLOR = shade(UV);
}
