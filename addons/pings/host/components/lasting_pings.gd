@tool
extends RefCounted
## The pings that end with their component's Python object when the child is restarted.
##
## Those are the endless ones, which nobody could cancel any more, and those of [code]ready[/code],
## which runs again.

const _LivePings := preload("../timing/live_pings.gd")
const _PingFields := preload("../tables/ping_fields.gd")

# Each with the instance id of its node.
var _nodes: Dictionary[Ping, int] = {}
# By likeness, the nodes of those that a load is replacing. Null until a load asks.
var _heirs: Variant


func add(ping: Ping, node: int) -> void:
	_nodes[ping] = node
	_heirs = null
	ping.ended.connect(_forget.bind(ping), CONNECT_ONE_SHOT)


func remove(ping: Ping) -> void:
	if _nodes.has(ping):
		ping.ended.disconnect(_forget)
		_forget(ping)


## A loaded ping takes the place of one that is like it.
func inherit(ping: Ping, is_old: bool) -> void:
	if not is_old or _nodes.is_empty():
		return
	var heirs: Dictionary = _heirs if _heirs != null else _by_likeness()
	var nodes: Array = heirs.get(_likeness(ping), [])
	if not nodes.is_empty():
		add(ping, nodes.pop_back())
	_heirs = heirs


func of_nodes(nodes: Dictionary) -> Array[Ping]:
	var pings: Array[Ping] = []
	pings.assign(_nodes.keys().filter(func(ping: Ping) -> bool: return nodes.has(_nodes[ping])))
	return pings


func clear() -> void:
	for ping in _nodes:
		ping.ended.disconnect(_forget)
	_nodes.clear()
	_heirs = null


func _forget(ping: Ping) -> void:
	_nodes.erase(ping)
	_heirs = null


func _by_likeness() -> Dictionary:
	var nodes := {}
	for ping in _nodes:
		nodes.get_or_add(_likeness(ping), []).append(_nodes[ping])
	return nodes


# All that can't change while it is live.
static func _likeness(ping: Ping) -> Array:
	var fields := _PingFields.built_in(ping)
	fields.erase("position")
	fields.erase("radius")
	return [ping.get_script(), _LivePings.source_id_of(ping), fields]
