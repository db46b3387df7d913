extends CharacterBody3D
## Eyes and ears that feed one memory.

const Sound := preload("sound.gd")


func _ready() -> void:
	$Ears.forward_to($Eyes, [Sound], true)
