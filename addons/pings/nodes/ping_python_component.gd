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
const _Places := preload("../host/tables/places.gd")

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
var _python_handlers: Dictionary[int, RefCounted] = {}
var _known_body: Node


func _notification(what: int) -> void:
	if Engine.is_editor_hint():
		return
	match what:
		NOTIFICATION_ENTER_TREE:
			_known_body = null
			_component.is_python = true
			if _host:
				_host.scripts.rehome(self)
		NOTIFICATION_READY:
			if not _host:
				_host = _Host.find()
				_create()
		NOTIFICATION_PREDELETE:
			if _host:
				_host.scripts.remove(self)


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
	if _host and _Checks.named("the file of %s" % name, file):
		_host.scripts.create(self)
		if _python_handlers and not _Listener.above(self):
			_Checks.fail("%s has Python handlers, but no listener is above it." % name)


# An object that is made anew after a fault asks again, and keeps the rows that it has.
func _handle(index: int, first: int, type: Script, options: Dictionary) -> void:
	if _python_handlers.has(index):
		return
	var all_options := options.merged({threaded = false})
	var handler := _responder.add_handler(type, _deliver.bind(index), all_options)
	if handler and _python_handlers.has(first):
		handler.share_method_with(_python_handlers[first])
	if handler:
		_python_handlers[index] = handler


func _deliver(ping: Ping, locality: PingLocality, index: int) -> Ping.Response:
	return _host.scripts.deliver(self, index, ping, locality)


func _allow_remote(method: StringName, callers: int) -> void:
	_remote_methods[method] = [_answer.bind(method), callers]


func _answer(arguments: Array, method: StringName) -> bool:
	return _host.scripts.answer(self, method, arguments)


func _signal(signal_name: StringName, arguments: Array) -> void:
	if get_script().has_script_signal(signal_name) and signal_name not in [&"signalled", &"pinged"]:
		callv(&"emit_signal", [signal_name] + arguments)
	signalled.emit(signal_name, arguments)


# Its listener's object, or else the nearest ancestor that has a place.
func _body() -> Node:
	if not is_instance_valid(_known_body):
		var listener := _Listener.above(self)
		var body := _Listener.body_of(listener.node) if listener else get_parent()
		while body and not listener and not _Places.has_place(body):
			body = body.get_parent()
		_known_body = body if body else self
	return _known_body
