@tool
extends RefCounted
## The wing of walls, portals and memories. Rooms need no more than their plain registry.

const _Lights := preload("lights/lights.gd")
const _Memories := preload("memories.gd")
const _Portals := preload("portals.gd")
const _Rays := preload("rays.gd")
const _Tables := preload("../tables/tables.gd")

var rays := _Rays.new()
var memories: _Memories
var lights: _Lights


func _init(tables: _Tables) -> void:
	tables.use(_Portals.new())
	memories = tables.use(_Memories.new(tables.clock))
	lights = tables.use(_Lights.new(tables))
	rays.lamp_of = lights.node_of
	tables.body_named.connect(rays.forget_actors.unbind(1))
	(Engine.get_main_loop() as SceneTree).node_added.connect(rays.builders.note)
