@tool
extends RefCounted
## Emits that were turned away at the limit of live pings.

const _Checks := preload("../../protocol/checks.gd")
const _LiveTable := preload("live_table.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Wire := preload("../../bridge/wire.gd")

## How often each [type id, category, echo] was refused since the last flush.
var counts: Dictionary[Array, int] = {}

var _types: _PingTypes
var _live: _LiveTable
var _limit: int
var _has_reported := false


func _init(types: _PingTypes, live: _LiveTable, limit: int) -> void:
	_limit = limit
	_live = live
	_types = types


## Logs one error a step. Refusals inside responders are left to the core's one warning.
func refuse(ping: Ping, echo: int) -> void:
	var key := [_types.id_of(ping.get_script()), ping.category, echo]
	counts[key] = counts.get(key, 0) + 1
	if echo or _has_reported:
		return
	_has_reported = true
	var tally := {ping.get_script(): 0}
	for other: Ping in _live.pings():
		var type: Script = other.get_script()
		tally[type] = tally.get(type, 0) + 1
	var most: int = tally.values().max()
	var names := [ping.get_script(), tally.find_key(most)].map(_types.known_name)
	var text := "%s was refused: %d pings are live (pings/limits/max_live_pings), %d of them %s."
	_Checks.fail(text % [names[0], _limit, most, names[1]])


func flush(wire: _Wire) -> void:
	var rows: Array[Dictionary] = []
	for key in counts:
		rows.append({type = key[0], category = key[1], echo = key[2], count = counts[key]})
	wire.queue("Refuse", _Wire.to_columns(rows))
	counts.clear()
	_has_reported = false
