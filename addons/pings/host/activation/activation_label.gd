@tool
extends RefCounted
## The text over an object that says why it is awake or asleep.

const AWAKE := Color(0.65, 1.0, 0.65)
const ASLEEP := Color(0.75, 0.78, 0.85)


## Adds a Label3D or a Label to an activator node.
static func add_to(activator: Node) -> Node:
	var label: Variant
	if activator is Node3D:
		label = Label3D.new()
		label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		label.no_depth_test = true
		label.fixed_size = true
		label.pixel_size = 0.0008
		label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
		label.position.y = activator.aabb.end.y
	else:
		label = Label.new()
		label.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
		label.position = Vector2(activator.rect.end.x, activator.rect.position.y)
		label.add_theme_font_size_override(&"font_size", 12)
		label.add_theme_constant_override(&"outline_size", 4)
	activator.add_child(label, false, Node.INTERNAL_MODE_BACK)
	return label
