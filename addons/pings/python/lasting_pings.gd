@tool
extends RefCounted
## The pings that end with their component's Python object when the child is restarted.
##
## Those are the endless ones, which nobody could cancel any more, and those of [code]ready[/code],
## which runs again.

# Each with the instance id of its node.
var _nodes: Dictionary[Ping, int] = {}
# By type and source id: how a ping that a save brings back is known.
var _alike: Dictionary[Array, Dictionary] = {}


func add(ping: Ping, node: int) -> void:
	var likeness := [ping.get_script(), ping._source_id]
	_nodes[ping] = node
	_alike.get_or_add(likeness, {})[ping] = true
	ping.ended.connect(_forget.bind(ping, likeness), CONNECT_ONE_SHOT)


## A loaded ping takes the place of the one that it was saved from.
func inherit(ping: Ping, is_old: bool) -> void:
	if is_old:
		for other: Ping in _alike.get([ping.get_script(), ping._source_id], {}):
			if other.duration == ping.duration:
				add(ping, _nodes[other])
				return


func of_nodes(nodes: Dictionary[int, Node]) -> Array[Ping]:
	var pings: Array[Ping] = []
	pings.assign(_nodes.keys().filter(func(ping: Ping) -> bool: return nodes.has(_nodes[ping])))
	return pings


func clear() -> void:
	for ping in _nodes:
		ping.ended.disconnect(_forget)
	_nodes.clear()
	_alike.clear()


func _forget(ping: Ping, likeness: Array) -> void:
	_nodes.erase(ping)
	_alike[likeness].erase(ping)
	if _alike[likeness].is_empty():
		_alike.erase(likeness)
