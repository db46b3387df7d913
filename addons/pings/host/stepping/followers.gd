@tool
extends RefCounted
## Keeps pings on their sources through the steps that the core hears of only afterwards.

const _Anchors := preload("../tables/anchors.gd")
const _LivePings := preload("../timing/live_pings.gd")
const _Wire := preload("../../bridge/wire.gd")


## For the pings that the core has named in [code]wire.followers[/code].
static func carry(wire: _Wire, anchors: _Anchors, live: _LivePings) -> void:
	var ids: PackedInt64Array = wire.followers.id
	var positions := anchors.gather(wire.followers.index)
	for row in ids.size():
		if positions[row].is_finite():
			live.follow(ids[row], positions[row])
		elif wire.idle_positions:
			positions[row] = wire.idle_positions[row]  # There the ping stays.
	wire.idle_positions = positions
