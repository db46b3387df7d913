@tool
extends RefCounted
## The entries of one kind: their ids, and what the core has yet to hear of them.

const _Entry := preload("entry.gd")
const _Wire := preload("../../bridge/wire.gd")

## An id is a serial number, never reused, above a slot.
const INDEX_BITS := 24
const INDEX_MASK := (1 << INDEX_BITS) - 1

## Counts the changes to all registries, so that a flush can pass over them when there are none.
static var change_count := 0

## By slot. An unregistered entry stays until [method recycle].
var entries: Array[_Entry] = []
## That of the newest id.
var serial := 0

var _kind: String
var _free := PackedInt32Array()
var _released := PackedInt32Array()
# Slots, and by slot whether each is among them. A Dictionary would allocate beside every new node,
# and leave a level's heap full of holes that slow down all later allocations.
var _changed := PackedInt32Array()
var _is_changed := PackedByteArray()
var _removed := PackedInt64Array()


## [param kind] completes the names of the commands, such as PutAnchors and RemoveAnchors.
func _init(kind: String) -> void:
	_kind = kind


func register(entry: _Entry) -> void:
	var slot := entries.size()
	if _free.is_empty():
		entries.append(entry)
		_is_changed.append(0)
	else:
		slot = _free[-1]
		_free.resize(_free.size() - 1)
		entries[slot] = entry
	serial += 1
	entry.id = serial << INDEX_BITS | slot
	entry.is_registered = true
	changed(entry)


func changed(entry: _Entry) -> void:
	var slot := entry.id & INDEX_MASK
	if entry.is_registered and not _is_changed[slot]:
		change_count += 1
		_is_changed[slot] = 1
		_changed.append(slot)


func unregister(entry: _Entry) -> void:
	if entry.is_registered:
		entry.is_registered = false
		change_count += 1
		_is_changed[entry.id & INDEX_MASK] = 0
		_removed.append(entry.id)


func has_news() -> bool:
	return not (_changed.is_empty() and _removed.is_empty())


func flush(wire: _Wire) -> void:
	var rows: Array[Dictionary] = []
	# Making a row may register further entries, such as an anchor's parent.
	while not _changed.is_empty():
		var batch := _changed
		_changed = PackedInt32Array()
		for slot in batch:
			if _is_changed[slot]:
				_is_changed[slot] = 0
				var row := entries[slot].row()
				row.id = entries[slot].id
				rows.append(row)
	if not _removed.is_empty():
		wire.queue("Remove" + _kind, {id = _removed})
		for id in _removed:
			_released.append(id & INDEX_MASK)
		_removed = PackedInt64Array()
	if not rows.is_empty():
		wire.queue("Put" + _kind, _Wire.to_columns(rows))


## Frees the slots of flushed removals. Only safe while no delivery table runs.
func recycle() -> void:
	for slot in _released:
		entries[slot] = null
	_free.append_array(_released)
	_released.clear()


## Lets go of every entry, since entries hold the host that holds them.
func close() -> void:
	for entry in entries:
		if entry:
			entry.is_registered = false
	entries.clear()
	_changed.clear()
	_is_changed.clear()
