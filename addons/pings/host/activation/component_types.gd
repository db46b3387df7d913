@tool
extends RefCounted
## Components by name.

const _Checks := preload("../../protocol/checks.gd")
const _PingTypes := preload("../tables/ping_types.gd")

var _types: Dictionary[StringName, Variant] = {}
var _component: Script
var _python_component: GDScript


## Takes PingComponent and PingPythonComponent, which are built on this wing.
func _init(component: Script, python_component: GDScript) -> void:
	_component = component
	_python_component = python_component


func register(name: StringName, type: Variant) -> void:
	if not _Checks.named("name", name):
		return
	var is_script: bool = type is Script and _PingTypes.inherits(type, _component)
	if not (is_script or type is PackedScene or type is String and ".py:" in type):
		var wanted := 'a script that extends PingComponent, a scene of one, or "FILE.py:CLASS"'
		_Checks.fail("type must be %s, not %s." % [wanted, type])
	elif _types.has(name) and not is_same(_types[name], type):
		_Checks.fail('the component name "%s" is taken.' % name)
	else:
		_types[name] = type


func spawn(name: StringName, parent: Node) -> Node:
	if not _types.has(name):
		var names := PackedStringArray(_types.keys())
		names.sort()
		var known := ", ".join(names) if names else "none"
		_Checks.fail('no component has the name "%s"; the known ones: %s.' % [name, known])
		return null
	if parent == null:
		_Checks.fail("parent must be a Node, not null.")
		return null
	var node := _make(_types[name])
	if not is_instance_of(node, _component):
		node.free()
		_Checks.fail('the root of the scene of component "%s" is not a PingComponent.' % name)
		return null
	node.name = name
	parent.add_child(node, true)
	return node


func _make(type: Variant) -> Node:
	if type is PackedScene:
		return type.instantiate()
	if type is Script:
		return type.new()
	var parts: PackedStringArray = type.rsplit(".py:", true, 1)
	var node: Node = _python_component.new()
	node.file = parts[0] + ".py"
	node.python_class = parts[1]
	return node
