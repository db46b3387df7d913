extends "position_reader.gd"
## What no GDScript system can avoid: make the pings, read each position, make each callback.
##
## The options say who hears what, so it searches for nothing.


func step() -> void:
	super()
	var ends: PackedInt64Array = options.ends[frame]
	var listeners: PackedInt64Array = options.listeners[frame]
	var attenuations: PackedFloat64Array = options.attenuations[frame]
	var start := 0
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
		for row in range(start, ends[index]):
			ears[listeners[row]].hear(ping, attenuations[row])
		start = ends[index]
