extends "../contender.gd"
## The guards' case by hand: each intruder checks each guard, and casts a ray for each sense.

const Walls := preload("../walls.gd")

const LAYER := 2

var _query := PhysicsRayQueryParameters3D.new()


func after_listeners() -> void:
	Walls.build(self, LAYER)
	_query.collision_mask = LAYER


func step() -> void:
	var cosine := cos(deg_to_rad(Walls.CONE_ANGLE / 2))
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.loudness = index + 1
		var reach := ping_radii[index] + listener_radii[0]
		for ear in ears:
			var way := centre - ear.global_position
			var distance := way.length()
			if distance <= reach:
				ear.hear(ping, (1.0 - distance / reach) * _through(centre, ear))
			if distance <= Walls.SIGHT and -ear.global_basis.z.dot(way) >= cosine * distance:
				ear.hear(ping, (1.0 - distance / Walls.SIGHT) * _through(centre, ear))


func _through(from: Vector3, ear: Node3D) -> float:
	var space := ear.get_world_3d().direct_space_state
	var passed: Array[RID] = []
	_query.from = from
	_query.to = ear.global_position
	while true:
		_query.exclude = passed
		var hit := space.intersect_ray(_query)
		if hit.is_empty():
			break
		passed.append(hit.rid)
	return pow(Walls.TRANSMISSION, passed.size())
