@tool
extends RefCounted
## The entries of one kind: their ids, and what the core has yet to hear of them.

## [member is_due] has become true.
signal fell_due(can_wait: bool)

const _Constants := preload("../../protocol/constants.gd")
const _Entry := preload("entry.gd")
const _Wire := preload("../../bridge/wire.gd")

const _LOOKS_A_FLUSH := 16

## By index. An unregistered entry stays until a flush recycles its index.
var entries: Array[_Entry] = []
## That of the newest id. An id is a serial number, never reused, above an index.
var serial := 0
## It completes the names of the commands, such as PutAnchors and RemoveAnchors.
var kind: String
## The entries that belong to nodes, by the nodes' instance ids.
var by_node: Dictionary[int, _Entry] = {}
## Those that [method look_at_some] takes in turn.
var watched: Dictionary[_Entry, bool] = {}
## Whether its changes matter only to a step that has other work.
var can_wait := false
## Whether a flush has anything to do.
var is_due := false:
	set(value):
		if value and not is_due:
			fell_due.emit(can_wait)
		is_due = value

var _free := PackedInt32Array()
var _released := PackedInt32Array()
# A Dictionary would allocate beside every new node, and leave a level's heap full of holes that
# slow down all later allocations.
var _changed: Array[_Entry] = []
var _removed := PackedInt64Array()
var _unseen := []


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
	else:
		index = _free[-1]
		_free.resize(_free.size() - 1)
		entries[index] = entry
	serial += 1
	entry.id = serial << _Constants.INDEX_BITS | index
	entry.is_registered = true
	entry.registry = self
	note_change(entry)


func note_change(entry: _Entry) -> void:
	entry.is_changed = true
	_changed.append(entry)
	is_due = true


func unregister(entry: _Entry) -> void:
	entry.is_registered = false
	entry.is_changed = false
	watched.erase(entry)
	_removed.append(entry.id)
	is_due = true


func look_at_some() -> void:
	if _unseen.is_empty() and watched:
		_unseen = watched.keys()
	for _look in mini(_LOOKS_A_FLUSH, _unseen.size()):
		var entry: _Entry = _unseen.pop_back()
		if watched.has(entry):
			entry.look()


## Queues the rows that have changed. [param may_recycle] must be false while a delivery table runs.
func flush(wire: _Wire, may_recycle: bool) -> void:
	var rows: Array[Dictionary] = []
	# Making a row may add to this list, as an anchor's does its parent.
	for entry in _changed:
		if entry.is_changed:
			entry.is_changed = false
			var row := entry.row()
			row.id = entry.id
			rows.append(row)
	_changed.clear()
	if not _removed.is_empty():
		wire.queue("Remove" + kind, {id = _removed})
		for id in _removed:
			_released.append(id & _Constants.INDEX_MASK)
		_removed = PackedInt64Array()
	if not rows.is_empty():
		wire.queue("Put" + kind, _Wire.to_columns(rows))
	if may_recycle:
		for index in _released:
			entries[index] = null
		_free.append_array(_released)
		_released.clear()
	is_due = not _released.is_empty()


## Lets go of every entry, since entries hold the tables that hold them.
func close() -> void:
	for entry in registered():
		entry.is_registered = false
	for holder: Variant in [entries, by_node, watched, _changed, _unseen]:
		holder.clear()
