@tool
extends RefCounted
## The text over an object that says why it is awake or asleep.

const _AWAKE := Color(0.65, 1.0, 0.65)
const _ASLEEP := Color(0.75, 0.78, 0.85)

var _label: Variant


func _init(activator: Node) -> void:
	if activator is Node3D:
		_label = Label3D.new()
		_label.billboard = BaseMaterial3D.BILLBOARD_ENABLED
		_label.no_depth_test = true
		_label.fixed_size = true
		_label.pixel_size = 0.0008
		_label.vertical_alignment = VERTICAL_ALIGNMENT_BOTTOM
		_label.position.y = activator.aabb.end.y
	else:
		_label = Label.new()
		_label.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
		_label.position = Vector2(activator.rect.end.x, activator.rect.position.y)
		_label.add_theme_font_size_override(&"font_size", 12)
		_label.add_theme_constant_override(&"outline_size", 4)
	activator.add_child(_label, false, Node.INTERNAL_MODE_BACK)


func show_text(text: String, is_awake: bool) -> void:
	_label.text = text
	_label.modulate = _AWAKE if is_awake else _ASLEEP


func remove() -> void:
	if is_instance_valid(_label):
		_label.queue_free()
