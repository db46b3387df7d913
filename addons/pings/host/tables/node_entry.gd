@tool
extends "entry.gd"
## The row of a node that is known to the core only while it is in the tree.

const _Host := preload("../host.gd")
const _Registry := preload("registry.gd")

var host: _Host

var _registry_name: StringName
var _row: Callable


## [param registry_name] is one of the host's registries.
func _init(registry_name: StringName, make_row: Callable) -> void:
	_registry_name = registry_name
	_row = make_row


func notify(what: int) -> void:
	if what == Node.NOTIFICATION_ENTER_TREE and not Engine.is_editor_hint():
		host = _Host.find()
		if host:
			_registry().register(self)
	elif what == Node.NOTIFICATION_EXIT_TREE and is_registered:
		_registry().unregister(self)


func changed() -> void:
	if is_registered:
		_registry().changed(self)


func owner() -> Node:
	return _row.get_object()


func row() -> Dictionary:
	return _row.call()


func _registry() -> _Registry:
	return host.get(_registry_name)
