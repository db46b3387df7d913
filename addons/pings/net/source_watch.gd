@tool
extends RefCounted
## Keeps peers' lasting pings with their sources while levels come and go.

const _Copy := preload("copy.gd")
const _Host := preload("../host/host.gd")
const _Places := preload("../host/tables/places.gd")
const _Schema := preload("schema.gd")
const _TreeWatch := preload("tree_watch.gd")

var _schema: _Schema
var _host: _Host
var _lasting: Dictionary[_Copy, bool] = {}
var _tree := _TreeWatch.new()


func _init(schema: _Schema, host: _Host) -> void:
	_schema = schema
	_host = host
	host.restored.connect(_on_restored)


func add(copy: _Copy) -> void:
	if copy.ping.duration or copy.ping.delay:
		_lasting[copy] = true


func remove(copy: _Copy) -> void:
	_lasting.erase(copy)


func repath(copy: _Copy, path: String) -> void:
	copy.entry.source = path
	_tree.has_changed = true


## Whether the copy of a ping that has ended waits for its source to come back.
func keeps_as_orphan(copy: _Copy, ping: Ping) -> bool:
	if not (copy.was_abandoned and ping.duration == INF and _lasting.has(copy)):
		return false
	copy.timing = {delay = ping.delay, duration = INF, interval = ping.interval}
	copy.start = ping.start_time
	copy.was_abandoned = false
	copy.entry.changes.follows_source = ping.follows_source
	_tree.has_changed = true
	return true


## Gives the pings that lack a source the node that has come to its path. Returns the orphans that
## have one again.
func find_sources() -> Array[_Copy]:
	var orphans: Array[_Copy] = []
	if not _tree.take_change():
		return orphans
	var found: Dictionary[Ping, Node] = {}
	for copy in _lasting:
		if copy.ping and copy.ping.source and copy.ping.source.is_inside_tree():
			continue
		var node := _schema.node_at(copy.entry.source)
		if node and (not _schema.is_server or copy.is_senders(node)):
			if copy.ping:
				found[copy.ping] = node
			else:
				_follow(copy, node)
				orphans.append(copy)
			continue
		if node:  # It may yet be given to the sender, and no signal tells of that.
			_tree.has_changed = true
		if copy.ping and copy.ping._source_id:
			copy.was_abandoned = true
	if found:
		_host.live.change_sources(found, _host.wire)
	return orphans


static func _follow(orphan: _Copy, source: Node) -> void:
	if orphan.entry.changes.follows_source and _Places.has_place(source):
		orphan.entry.position = _Places.position_of(source)


func _on_restored(seconds: float) -> void:
	for copy in _lasting:
		copy.start += seconds
