@tool
extends "../tables/registry.gd"
## All handlers, with what the native delivery loop needs of them laid out by index.

const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")

const _TARGET_SIZE := 4

## The callable, or just its name if it is a method of the object below. Null unless the handler is
## active and the loop may call it.
var callables := []
## For each, a Target of native/deliver.c: the instance id of the object that must still be there
## for that call, and then the loop's own notes.
var targets := PackedInt64Array()
var checks := _HandlerChecks.new()


func _init() -> void:
	super("Handlers")


func close() -> void:
	super()
	callables.clear()


## Lets the native loop call a handler if it can, and otherwise leaves its rows to GDScript.
func lay_out(handler: _Handler) -> void:
	if not handler.is_registered:
		return
	callables.resize(entries.size())
	targets.resize(_TARGET_SIZE * entries.size())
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
