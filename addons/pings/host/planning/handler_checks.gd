@tool
extends RefCounted
## Checks the arguments of [code]on[/code], and finds where a method stands in its class tree.

const _Checks := preload("../../protocol/checks.gd")
const _Fields := preload("../../protocol/fields.gd")
const _PingTypes := preload("../tables/ping_types.gd")

const UNKNOWN_DEPTH := -1
const _ARGUMENT_COUNT := 2

# By script, then by name: each method's description, with its `depth`.
var _methods: Dictionary[Script, Dictionary] = {}


func check(type: Variant, callable: Callable, options: Dictionary) -> bool:
	if not _PingTypes.check("type", type):
		return false
	if not callable.is_valid():
		return _Checks.fail("callable is not valid: %s." % callable)
	var text := "callable must take (ping: %s, locality: PingLocality), and %s doesn't."
	if not _takes_a_delivery(type, callable):
		return _Checks.fail(text % [_PingTypes.name_of(type), callable])
	return options.keys().all(func(key: Variant) -> bool: return _check_option(key, options[key]))


## How many base scripts lie above the one that first declares the method.
func depth_of(callable: Callable) -> int:
	return _method_of(callable).get("depth", UNKNOWN_DEPTH)


static func _check_option(option: Variant, value: Variant) -> bool:
	if str(option) == "owner":
		return is_instance_valid(value) and value is Node or _Checks.fail("owner must be a Node.")
	if str(option) == "key":
		return value is String or value is StringName or _Checks.fail("key must be a String.")
	if not _Fields.HANDLER.has(option):
		var known := ", ".join(_Fields.HANDLER.keys())
		return _Checks.fail("%s is not an option; those are %s, owner, key." % [option, known])
	if _Fields.HANDLER[option] is bool:
		return value is bool or _Checks.fail("%s must be true or false, not %s." % [option, value])
	if not (value is int or value is float and _Fields.HANDLER[option] is float):
		return _Checks.fail("%s must be a number, not %s." % [option, value])
	return _Fields.check_handler(option, value)


func _takes_a_delivery(type: Script, callable: Callable) -> bool:
	var count := callable.get_argument_count()
	var method := _method_of(callable)
	if method.is_empty():
		return count == _ARGUMENT_COUNT
	if count - method.default_args.size() > _ARGUMENT_COUNT:
		return false
	if count < _ARGUMENT_COUNT and not method.flags & METHOD_FLAG_VARARG:
		return false
	var given: Array[Script] = [type, PingLocality]
	var passed := _ARGUMENT_COUNT - callable.get_unbound_arguments_count()
	for index in mini(passed, method.args.size()):
		if not _accepts(method.args[index], given[index]):
			return false
	return true


func _accepts(parameter: Dictionary, type: Script) -> bool:
	if parameter.type != TYPE_OBJECT:
		return parameter.type == TYPE_NIL
	var wanted: StringName = parameter["class_name"]
	if wanted.is_empty() or ClassDB.class_exists(wanted):
		return wanted.is_empty() or ClassDB.is_parent_class(type.get_instance_base_type(), wanted)
	while type and type.get_global_name() != wanted:
		type = type.get_base_script()
	return type != null


# Empty for lambdas and engine methods.
func _method_of(callable: Callable) -> Dictionary:
	var object := callable.get_object()
	var script: Script = object.get_script() if object else null
	return _methods_of(script).get(callable.get_method(), {}) if script else {}


func _methods_of(script: Script) -> Dictionary:
	if not _methods.has(script):
		var base := script.get_base_script()
		var inherited := _methods_of(base) if base else {}
		var depth := 0
		while base:
			depth += 1
			base = base.get_base_script()
		var methods := {}
		for method in script.get_script_method_list():
			method.depth = inherited[method.name].depth if inherited.has(method.name) else depth
			methods.get_or_add(method.name, method)
		_methods[script] = methods
	return _methods[script]
