@tool
extends "../tables/registry.gd"
## All handlers, with what the native delivery loop needs of them laid out by index.

const _Checks := preload("../../protocol/checks.gd")
const _Fields := preload("../../protocol/fields.gd")
const _Handler := preload("handler.gd")
const _PingTypes := preload("../tables/ping_types.gd")
const _Signatures := preload("handler_signatures.gd")

const _TARGET_SIZE := 4

## The callable, or just its name if it is a method of the object below. Null unless the handler is
## active and the loop may call it.
var callables := []
## For each, a Target of native/deliver.c: the instance id of the object that must still be there
## for that call, and then the loop's own notes.
var targets := PackedInt64Array()
var signatures := _Signatures.new()


func _init() -> void:
	super("Handlers")


## Whether these are good arguments of [code]on[/code].
func check(type: Variant, callable: Callable, options: Dictionary) -> bool:
	if not (_PingTypes.check("type", type) and signatures.check(type, callable)):
		return false
	return options.keys().all(func(key: Variant) -> bool: return _check_option(key, options[key]))


func register(entry: _Entry) -> void:
	super(entry)
	callables.resize(entries.size())
	targets.resize(_TARGET_SIZE * entries.size())


func unregister(entry: _Entry) -> void:
	callables[entry.id & _Constants.INDEX_MASK] = null
	super(entry)


func close() -> void:
	super()
	callables.clear()


## Lets the native loop call a handler if it can, and otherwise leaves its rows to GDScript.
func lay_out(handler: _Handler) -> void:
	if not handler.is_registered:
		return
	var index := handler.id & _Constants.INDEX_MASK
	var callable := handler.callable
	var watched := handler.owner.object_id if handler.owner else callable.get_object_id()
	var watches_own := watched == callable.get_object_id()
	# The loop can watch only one object, and doesn't know whether a method has run in this pulse.
	var is_simple := (watches_own or callable.get_object() is Script) and not handler.method
	callables[index] = null
	if is_simple and handler.is_active and not handler.is_threaded:
		callables[index] = (
			callable.get_method() if watches_own and callable.is_standard() else callable
		)
		targets[_TARGET_SIZE * index] = watched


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
