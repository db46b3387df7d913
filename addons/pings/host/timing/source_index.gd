@tool
extends RefCounted
## The live pings by source. It is made when a game first asks, and isn't told of pings that end,
## so a game that never asks pays nothing.

const _LiveTable := preload("live_table.gd")

const _SPARE_ROOM := 1024

## How many more pings it may note before making a new one costs less than keeping the ended ones.
var room: int

var _table: _LiveTable
# By the source's instance id: the ids of its pings, oldest first.
var _ids: Dictionary[int, Array] = {}


func _init(table: _LiveTable, source_id_of: Callable) -> void:
	_table = table
	for id in table.ids():
		note(id, source_id_of.call(table.find(id)))
	room = table.count + _SPARE_ROOM


func note(id: int, source_id: int) -> void:
	if source_id:
		_ids.get_or_add(source_id, []).append(id)
		room -= 1


func pings_of(source_id: int) -> Array:
	if not _ids.has(source_id):
		return []
	_ids[source_id] = _ids[source_id].filter(_table.find)
	return _ids[source_id].map(_table.find)
