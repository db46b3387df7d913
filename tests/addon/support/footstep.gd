@tool
extends Ping

@export var surface := &"stone"
@export var tags: Array[String] = []
@export var notes := {}
@export var samples := PackedInt32Array()

var not_exported := 0


func _init() -> void:
	radius = 8.0
