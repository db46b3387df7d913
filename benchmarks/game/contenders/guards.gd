extends "pings.gd"
## Guards with ears and eyes. Each intruder is heard and seen, through walls, on every step.

const Walls := preload("../walls.gd")

const LAYER := 1
const SEEN := 2


func make_listener(index: int) -> Node3D:
	var ear: PingEar = super(index)
	ear.mask = 1
	var eyes := PingListener3D.new()
	eyes.mask = SEEN
	eyes.cone_angle = Walls.CONE_ANGLE
	eyes.on(Footstep, ear.hear)
	ear.add_child(eyes)
	return ear


func after_listeners() -> void:
	Walls.build(self, LAYER)


func _emit(places: PackedVector3Array) -> void:
	for index in places.size():
		for is_sight: bool in [false, true]:
			var ping := Footstep.new()
			ping.radius = Walls.SIGHT if is_sight else ping_radii[index]
			ping.layers = SEEN if is_sight else 1
			ping.loudness = index + 1
			ping.occluded = true
			_pings.emit_at(ping, places[index])
