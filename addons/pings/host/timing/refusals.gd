@tool
extends RefCounted
## Emits that were turned away at the limit of live pings.

const _Checks := preload("../../protocol/checks.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Wire := preload("../../bridge/wire.gd")

var _types: _PingTypes
# How often each [type id, category, echo] was refused.
var _counts: Dictionary[Array, int] = {}
var _has_reported := false


func _init(types: _PingTypes) -> void:
	_types = types


## Logs one error a step. Refusals inside responders are left to the core's one warning.
func refuse(ping: Ping, echo: int, live: Dictionary[int, Variant], limit: int) -> void:
	var key := [_types.id_of(ping.get_script()), ping.category, echo]
	_counts[key] = _counts.get(key, 0) + 1
	if echo or _has_reported:
		return
	_has_reported = true
	var tally := {ping.get_script(): 0}
	for id in live:
		var type: Script = live[id].get_script()
		tally[type] = tally.get(type, 0) + 1
	var most: int = tally.values().max()
	_Checks.fail(
		(
			"%s was refused: %d pings are live (pings/limits/max_live_pings), %d of them %s."
			% [
				_types.known_name(ping.get_script()),
				limit,
				most,
				_types.known_name(tally.find_key(most))
			]
		)
	)


func flush(wire: _Wire) -> void:
	if _counts.is_empty():
		return
	var rows: Array[Dictionary] = []
	for key in _counts:
		rows.append({type = key[0], category = key[1], echo = key[2], count = _counts[key]})
	wire.queue("Refuse", _Wire.to_columns(rows))
	_counts.clear()
	_has_reported = false
