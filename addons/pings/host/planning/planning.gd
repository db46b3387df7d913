@tool
extends RefCounted
## The wing of those who hear: listeners, their responders and handlers, and their forwards.

const _Forwards := preload("forwards.gd")
const _Handlers := preload("handlers.gd")
const _Listeners := preload("listeners.gd")
const _Registry := preload("../tables/registry.gd")
const _Tables := preload("../tables/tables.gd")

var listeners := _Listeners.new()
var responders: _Registry
var handlers := _Handlers.new()
var forwards := _Forwards.new(listeners)


func _init(tables: _Tables) -> void:
	responders = tables.registries.Responders
	for registry: _Registry in [listeners, handlers, forwards]:
		tables.use(registry)


## Looks for the changes that Godot has no signal for.
func poll(with_groups: bool) -> void:
	if with_groups and forwards.groups:
		forwards.poll_groups()
	if listeners.shaped:
		listeners.poll_shapes()
