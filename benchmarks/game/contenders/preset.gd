extends "pings.gd"
## Pings, emitting a saved preset that has the workload's radius.

const PRESET := preload("../footstep.tres")


func _emit(places: PackedVector3Array) -> void:
	for index in places.size():
		var ping: Footstep = _pings.emit_at(PRESET, places[index])
		ping.loudness = index + 1
