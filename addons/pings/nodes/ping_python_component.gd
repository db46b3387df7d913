@tool
@icon("../icons/ping_python_component.svg")
class_name PingPythonComponent
extends PingResponder
## A component or responder that is written in Python.
##
## It points at a class in one of the game's [code].py[/code] files, and makes one instance when it
## is ready. The same file runs in pytest with no Godot. Its handlers keep this node's place among
## the listener's responders.

## The Python object has called [code]self.signal(name, *arguments)[/code]. If a script on this node
## declares a signal of that name, that is emitted too.
signal signalled(name: StringName, arguments: Array)

const _Host := preload("../host/host.gd")

## The Python file.
@export_file_path("*.py") var file := "":
	set(value):
		file = value
		update_configuration_warnings()
## The name of the class in it. It may be left empty if the file defines only one component.
@export var python_class := ""
## Attributes to set on the instance before its [code]ready[/code] is called.
@export var properties: Dictionary[String, Variant] = {}

var _host: _Host


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			_component.is_python = true
			if _host:
				_host.python.rehome(get_instance_id())
		NOTIFICATION_READY:
			if not _host:
				_host = _Host.find()
				_create()
		NOTIFICATION_PREDELETE:
			if _host:
				_host.python.remove(get_instance_id())


func _validate_property(property: Dictionary) -> void:
	if property.name == "threaded":  # A Python handler says so itself.
		property.usage &= ~PROPERTY_USAGE_EDITOR


func _get_configuration_warnings() -> PackedStringArray:
	if file.is_empty():
		return ["It runs nothing. Choose a Python File."]
	if not FileAccess.file_exists(file):
		return ["The file %s is missing. Choose the Python File again." % file]
	return []


func _create() -> void:
	if _host and _host.wire.is_starting:
		_host.wire.started.connect(_create, CONNECT_ONE_SHOT)
	elif _host and _Checks.named("the file of %s" % name, file):
		var made := _host.python.add(_component, _responder, _deliver, _Calls.send)
		if made.handlers and not _responder.listener:
			_Checks.fail("%s has Python handlers, but no listener is above it." % name)


func _deliver(ping: Ping, locality: PingLocality, index: int) -> Ping.Response:
	return _host.python.deliver(get_instance_id(), index, ping, locality)
