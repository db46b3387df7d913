extends "../contender.gd"
## Reads each listener's position, and delivers nothing.


func step() -> void:
	var place: Vector3
	for node in nodes:
		place = node.global_position
