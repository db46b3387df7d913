@tool
extends RefCounted
## The wing of those who hear: listeners, their responders and handlers, and their forwards.

const _Forwards := preload("forwards.gd")
const _Handlers := preload("handlers.gd")
const _Registry := preload("../tables/registry.gd")
const _Tables := preload("../tables/tables.gd")

var listeners: _Registry
var responders: _Registry
var handlers: _Handlers
var forwards: _Forwards


func _init(tables: _Tables) -> void:
	listeners = tables.registries.Listeners
	responders = tables.registries.Responders
	handlers = tables.use(_Handlers.new())
	forwards = tables.use(_Forwards.new(listeners))
