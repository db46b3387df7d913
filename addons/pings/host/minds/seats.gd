@tool
extends RefCounted
## One mind's responders: one on each of its listeners, with a handler for each sense.

const _Entry := preload("../tables/entry.gd")
const _Fields := preload("../../protocol/fields.gd")
const _Listener := preload("../planning/listener.gd")
const _NodeEntry := preload("../tables/node_entry.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Responder := preload("../planning/responder.gd")


class _SenseEntry:
	extends _Entry

	var columns: Dictionary

	func put(sense: Dictionary) -> void:
		for field: StringName in _Fields.KINDS.Senses:
			columns[field] = sense[field]
		changed()

	func row() -> Dictionary:
		return columns


# By the listener's id: the entries of its senses, and then the responder.
var _entries: Dictionary[int, Array] = {}
var _senses := []


## Those of a sense's handler.
static func options_of(sense: Dictionary) -> Dictionary:
	var options := {ignore_own = true, wakes_for = sense.wakes_for}
	options.min_attenuation = sense.min_attenuation
	# A report's relations are those of whom it is about, which the core checks.
	if not _PingTypes.inherits(sense.type, PingReport):
		options.relations = sense.relations
	return options


## Leaves all other listeners. [param senses] are as settings.gd reads them.
func take(mind: _NodeEntry, nodes: Array, senses: Array) -> void:
	var wanted: Dictionary[int, _Listener] = {}
	for node: Node in nodes if senses else []:
		for moved: Signal in [node.tree_entered, node.tree_exiting]:
			if not moved.is_connected(mind.changed):
				moved.connect(mind.changed)
		var listener: _Listener = mind.tables.registries.Listeners.of(node)
		if listener and listener.is_in_tree:
			wanted[listener.id] = listener
	var is_alike := senses == _senses
	var keeps_handlers := is_alike or senses.map(_handler_of) == _senses.map(_handler_of)
	_senses = senses
	for id: int in _entries.keys():
		if not (keeps_handlers and wanted.has(id)):
			for entry: _Entry in _entries[id]:
				entry.remove()
			_entries.erase(id)
		elif not is_alike:
			for index in senses.size():
				_entries[id][index].put(senses[index])
	for id in wanted:
		if not _entries.has(id):
			_entries[id] = _sit_on(wanted[id], mind)


func _sit_on(listener: _Listener, mind: _NodeEntry) -> Array[_Entry]:
	var responder := _Responder.new()
	responder.listener = listener
	var entries: Array[_Entry] = []
	for sense: Dictionary in _senses:
		var handler := responder.add_handler(sense.type, _never_called, options_of(sense))
		var entry := _SenseEntry.new()
		entry.columns = {mind = mind.id, handler = handler.id}
		entry.put(sense)
		mind.tables.registries.Senses.register(entry)
		entries.append(entry)
	responder.name = mind.node.name
	listener.attach(responder)
	entries.append(responder)
	return entries


static func _handler_of(sense: Dictionary) -> Array:
	return [sense.type, sense.relations, sense.wakes_for, sense.min_attenuation]


# The core keeps a mind's deliveries.
static func _never_called(_ping: Ping, _locality: PingLocality) -> void:
	pass
