@tool
class_name Figure
extends Node3D
## The look of a person. It faces -Z.

@export var coat: Material:
	set(value):
		coat = value
		if is_node_ready():
			_dress()

var _stride := 0.0


func _ready() -> void:
	_dress()


## Swings the legs for one tick at this speed, in metres a second.
func stride(speed: float, delta: float) -> void:
	_stride += speed * delta * 3.4
	var swing := sin(_stride) * minf(speed * 0.3, 0.8)
	$LeftLeg.rotation.x = swing
	$RightLeg.rotation.x = -swing
	position.y = absf(swing) * 0.08


func _dress() -> void:
	for part: MeshInstance3D in [$Torso, $LeftArm, $RightArm, $Cap, $Peak]:
		part.material_override = coat
