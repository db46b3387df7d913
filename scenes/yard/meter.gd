extends MeshInstance3D
## Shows a mind's awareness as a ring that fills, with a mark for its stage.

const MARKS := {&"": "", &"suspicious": "?", &"searching": "?", &"alerted": "!"}
const COLOURS := {
	&"": Color.WHITE,
	&"suspicious": Color("ffe066"),
	&"searching": Color("ff9a3d"),
	&"alerted": Color("ff4538"),
}

@export var mind: PingMind


func _process(_delta: float) -> void:
	material_override.set_shader_parameter(&"share", mind.awareness)
	material_override.set_shader_parameter(&"color", COLOURS[mind.stage])
	$Mark.text = MARKS[mind.stage]
	$Mark.modulate = COLOURS[mind.stage]
