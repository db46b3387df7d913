extends "../contender.gd"
## A spatial hash of the ground plane, as linked lists in packed arrays, rebuilt on each step.
##
## The table wraps on both axes, so the world has no bounds and a query meets no bucket twice.

var _heads := PackedInt32Array()
var _next := PackedInt32Array()
var _places := PackedVector3Array()
var _cells_a_metre: float
var _bits: int
var _mask: int


func after_listeners() -> void:
	_cells_a_metre = 1.0 / (ping_radii[0] + listener_radii[0])
	_bits = maxi(3, ceili(log(ears.size()) / log(4.0)))
	_mask = (1 << _bits) - 1
	_heads.resize(1 << 2 * _bits)
	_next.resize(ears.size())
	_places.resize(ears.size())


func step() -> void:
	_rebuild()
	# Locals are faster than members, and packed arrays are shared, not copied.
	var heads := _heads
	var next := _next
	var places := _places
	var bits := _bits
	var mask := _mask
	for index in ping_places.size():
		var centre := ping_places[index]
		var ping := Ear.PlainFootstep.new()
		ping.radius = ping_radii[index]
		ping.loudness = index + 1
		ping.position = centre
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
					if squared <= reach_squared:
						ears[at].hear(ping, 1.0 - sqrt(squared) / reach)
					at = next[at]


func _rebuild() -> void:
	var heads := _heads
	var next := _next
	var places := _places
	var cells_a_metre := _cells_a_metre
	var bits := _bits
	var mask := _mask
	heads.fill(-1)
	var index := 0
	for node in nodes:
		var place := node.global_position
		var cell := Vector3i(place * cells_a_metre)
		var bucket := (cell.z & mask) << bits | cell.x & mask
		places[index] = place
		next[index] = heads[bucket]
		heads[bucket] = index
		index += 1
