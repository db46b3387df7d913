@tool
extends RefCounted
## The live pings by source. It is made when a game first asks, and isn't told of pings that end,
## so a game that never asks pays nothing.

const _SPARE_ROOM := 1024

## How many more pings it may note before making a new one costs less than keeping the ended ones.
var room: int

var _by_id: Dictionary[int, Variant]
# By the source's instance id: the ids of its pings, oldest first.
var _ids: Dictionary[int, Array] = {}


func _init(by_id: Dictionary[int, Variant], source_id_of: Callable) -> void:
	_by_id = by_id
	for id in by_id:
		note(id, source_id_of.call(by_id[id]))
	room = by_id.size() + _SPARE_ROOM


func note(id: int, source_id: int) -> void:
	if source_id:
		_ids.get_or_add(source_id, []).append(id)
		room -= 1


func pings_of(source_id: int) -> Array:
	if not _ids.has(source_id):
		return []
	_ids[source_id] = _ids[source_id].filter(func(id: int) -> bool: return id in _by_id)
	return _ids[source_id].map(func(id: int) -> Ping: return _by_id[id])
