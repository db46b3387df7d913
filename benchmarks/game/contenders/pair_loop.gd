extends "../contender.gd"
## The first thing anyone writes: each ping asks each listener for its position and its radius.


func after_listeners() -> void:
	for index in ears.size():
		ears[index].radius = listener_radii[index]


func step() -> void:
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		var radius := ping_radii[index]
		ping.radius = radius
		ping.loudness = index + 1
		ping.position = centre
		for ear in ears:
			var distance := centre.distance_to(ear.global_position)
			var reach := radius + ear.radius
			if distance <= reach:
				ear.hear(ping, 1.0 - distance / reach)
