@tool
extends RefCounted
## The wing of walls, portals and memories. Rooms need no more than their plain registry.

const _Memories := preload("memories.gd")
const _Portals := preload("portals.gd")
const _Rays := preload("rays.gd")
const _Tables := preload("../tables/tables.gd")

var rays := _Rays.new()
var memories: _Memories


func _init(tables: _Tables) -> void:
	tables.use(_Portals.new())
	memories = tables.use(_Memories.new(tables.clock))
	tables.body_named.connect(rays.forget_actors)
	(Engine.get_main_loop() as SceneTree).node_added.connect(rays.builders.note)
