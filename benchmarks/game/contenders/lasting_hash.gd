extends "spatial_hash.gd"
## The spatial hash with pings that last, each of which remembers who has acknowledged it.

var _pings: Array[Ear.PlainFootstep] = []
var _acknowledged: Array[PackedInt32Array] = []


func after_listeners() -> void:
	super()
	for index in ping_radii.size():
		var centre := ping_frames[0][index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
		_pings.append(ping)
		_acknowledged.append(PackedInt32Array())


# The search is written out again, because sharing it would cost the hash a call for each ping.
func step() -> void:
	_rebuild()
	var heads := _heads
	var next := _next
	var places := _places
	var bits := _bits
	var mask := _mask
	for index in _pings.size():
		var ping := _pings[index]
		var acknowledged := _acknowledged[index]
		var centre := ping.position
		var reach := ping.radius + listener_radii[0]
		var reach_squared := reach * reach
		var low := Vector3i((centre - Vector3.ONE * reach) * _cells_a_metre)
		var high := Vector3i((centre + Vector3.ONE * reach) * _cells_a_metre) + Vector3i.ONE
		for z in range(low.z, high.z):
			var row := (z & mask) << bits
			for x in range(low.x, high.x):
				var at := heads[row | x & mask]
				while at >= 0:
					var squared := centre.distance_squared_to(places[at])
					if squared <= reach_squared and not acknowledged.has(at):
						acknowledged.append(at)
						ears[at].hear(ping, 1.0 - sqrt(squared) / reach)
					at = next[at]
