@tool
extends RefCounted
## The live pings by id. Its twin is native/live.c.

const _Constants := preload("../../protocol/constants.gd")

const _INDEX_MASK := _Constants.INDEX_MASK

## How many pings are live.
var count := 0
## How many have been given an id.
var serial := 0
## How many indices are held back, since a running table may still name their ended pings.
var held := 0

# Every index once: in the ids of the live pings, then those held back, then the free ones.
var _ids := PackedInt64Array()
# By index: the ping or null, and its place in `_ids`.
var _pings := []
var _places := PackedInt64Array()


## Returns its id.
func add(ping: Ping) -> int:
	var free := count + held
	if free == _ids.size():
		_ids.append(free)
		_places.append(free)
		_pings.append(null)
	var index := _ids[free] & _INDEX_MASK
	serial += 1
	_ids[free] = _ids[count]
	_ids[count] = serial << _Constants.INDEX_BITS | index
	_places[index] = count
	_pings[index] = ping
	count += 1
	return _ids[count - 1]


func remove(id: int) -> void:
	var place := _places[id & _INDEX_MASK]
	count -= 1
	held += 1
	_ids[place] = _ids[count]
	_places[_ids[place] & _INDEX_MASK] = place
	_ids[count] = id
	_pings[id & _INDEX_MASK] = null


## Null unless a live ping has that id.
func find(id: int) -> Ping:
	var index := id & _INDEX_MASK
	return _pings[index] if index < _pings.size() and _ids[_places[index]] == id else null


## Oldest first.
func ids() -> PackedInt64Array:
	var sorted := _ids.slice(0, count)
	sorted.sort()
	return sorted


## Oldest first.
func pings() -> Array:
	var found := []
	for id in ids():
		found.append(_pings[id & _INDEX_MASK])
	return found
