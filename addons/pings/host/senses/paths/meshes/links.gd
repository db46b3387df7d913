@tool
extends "polled.gd"
## Reads every NavigationLink. Sound takes one both ways, and by its length, whatever its costs.

const _Places := preload("../../../tables/places.gd")
const _Row := preload("row.gd")

var _rows: Dictionary[Node, _Row] = {}


static func takes(node: Node) -> bool:
	return node.is_class("NavigationLink3D") or node.is_class("NavigationLink2D")


static func reads_maps() -> bool:
	return false


func add(link: Node) -> void:
	super(link)
	_rows[link] = _Row.new()


func remove(link: Node) -> void:
	super(link)
	_rows[link].remove()
	_rows.erase(link)


func state_of(link: Node) -> Array:
	return [link.get_global_start_position(), link.get_global_end_position(), link.enabled]


func update(link: Node) -> void:
	if not link.enabled:
		_rows[link].remove()
		return
	var ends := states[link].slice(0, 2)
	if link is Node2D:
		ends = ends.map(_Places.from_2d)
	var space := _Places.space_of(link, link is Node2D)
	_rows[link].put(tables.registries.Links, {space = space, start = ends[0], end = ends[1]})
