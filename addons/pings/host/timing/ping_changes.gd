@tool
extends RefCounted
## What the game has done to live pings since the last flush.

const _Checks := preload("../../protocol/checks.gd")
const _Wire := preload("../../bridge/wire.gd")

## By id, those with a new position or radius.
var reshaped: Dictionary[int, Ping] = {}
var cancelled := PackedInt64Array()


func flush(wire: _Wire) -> void:
	var rows: Array[Dictionary] = []
	for id in reshaped:
		var ping := reshaped[id]
		rows.append({id = id, position = ping.position, radius = _Checks.as_radius(ping.radius)})
	if not rows.is_empty():
		wire.queue("ReshapePings", _Wire.to_columns(rows))
	if not cancelled.is_empty():
		wire.queue("Cancel", {id = cancelled})
