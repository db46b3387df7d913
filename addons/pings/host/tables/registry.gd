@tool
extends RefCounted
## The entries of one kind: their ids, and what the core has yet to hear of them.

const _Constants := preload("../../protocol/constants.gd")
const _Entry := preload("entry.gd")
const _Wire := preload("../../bridge/wire.gd")

## Counts the changes to all registries, so that a flush can pass over them when there are none.
static var change_count := 0

## By index. An unregistered entry stays until [method recycle].
var entries: Array[_Entry] = []
## That of the newest id. An id is a serial number, never reused, above an index.
var serial := 0
## It completes the names of the commands, such as PutAnchors and RemoveAnchors.
var kind: String
## The entries that belong to nodes, by the nodes' instance ids.
var by_node: Dictionary[int, _Entry] = {}

var _free := PackedInt32Array()
var _released := PackedInt32Array()
# Indices, and by index whether each is among them. A Dictionary would allocate beside every new
# node, and leave a level's heap full of holes that slow down all later allocations.
var _changed := PackedInt32Array()
var _is_changed := PackedByteArray()
var _removed := PackedInt64Array()


func _init(own_kind: String) -> void:
	kind = own_kind


## The node's entry, or null.
func of(node: Node) -> _Entry:
	return by_node.get(node.get_instance_id())


## The ids of those of these nodes that have an entry.
func ids_of(nodes: Array[Node]) -> PackedInt64Array:
	var ids := PackedInt64Array()
	for node in nodes:
		var entry := of(node)
		if entry:
			ids.append(entry.id)
	return ids


func registered() -> Array[_Entry]:
	return entries.filter(func(entry: _Entry) -> bool: return entry and entry.is_registered)


func register(entry: _Entry) -> void:
	var index := entries.size()
	if _free.is_empty():
		entries.append(entry)
		_is_changed.append(0)
	else:
		index = _free[-1]
		_free.resize(_free.size() - 1)
		entries[index] = entry
	serial += 1
	entry.id = serial << _Constants.INDEX_BITS | index
	entry.is_registered = true
	changed(entry)


func changed(entry: _Entry) -> void:
	var index := entry.id & _Constants.INDEX_MASK
	if entry.is_registered and not _is_changed[index]:
		change_count += 1
		_is_changed[index] = 1
		_changed.append(index)


func unregister(entry: _Entry) -> void:
	if entry.is_registered:
		entry.is_registered = false
		change_count += 1
		_is_changed[entry.id & _Constants.INDEX_MASK] = 0
		_removed.append(entry.id)


func has_news() -> bool:
	return not (_changed.is_empty() and _removed.is_empty())


func flush(wire: _Wire) -> void:
	var rows: Array[Dictionary] = []
	# Making a row may register further entries, such as an anchor's parent.
	while not _changed.is_empty():
		var batch := _changed
		_changed = PackedInt32Array()
		for index in batch:
			if _is_changed[index]:
				_is_changed[index] = 0
				var row := entries[index].row()
				row.id = entries[index].id
				rows.append(row)
	if not _removed.is_empty():
		wire.queue("Remove" + kind, {id = _removed})
		for id in _removed:
			_released.append(id & _Constants.INDEX_MASK)
		_removed = PackedInt64Array()
	if not rows.is_empty():
		wire.queue("Put" + kind, _Wire.to_columns(rows))


## Frees the indices of flushed removals. Only safe while no delivery table runs.
func recycle() -> void:
	for index in _released:
		entries[index] = null
	_free.append_array(_released)
	_released.clear()


## Lets go of every entry, since entries hold the tables that hold them.
func close() -> void:
	for entry in entries:
		if entry:
			entry.is_registered = false
	entries.clear()
	by_node.clear()
	_changed.clear()
	_is_changed.clear()
