extends "../contender.gd"
## The loop over all pairs, for listeners that all have one radius.


func step() -> void:
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
		var reach := ping.radius + listener_radii[0]
		var reach_squared := reach * reach
		for ear in ears:
			var squared := centre.distance_squared_to(ear.global_position)
			if squared <= reach_squared:
				ear.hear(ping, 1.0 - sqrt(squared) / reach)
