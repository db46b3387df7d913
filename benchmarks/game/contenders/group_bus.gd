extends "../contender.gd"
## An event bus: each ping goes to the whole group, and each listener checks its own distance.


func after_listeners() -> void:
	for index in ears.size():
		ears[index].radius = listener_radii[index]
		ears[index].add_to_group(&"ears")


func step() -> void:
	var tree := get_tree()
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
		tree.call_group(&"ears", &"hear_if_near", ping, centre, ping.radius)
