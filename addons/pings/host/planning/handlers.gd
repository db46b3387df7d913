@tool
extends "../tables/registry.gd"
## All handlers, with what the native delivery loop needs of them laid out by index.

const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")

const _TARGET_SIZE := 6

## The callable, or just its name if it is a method of the object below. Null unless the handler is
## active and the loop may call it.
var callables := []
## For each, a Target of native/deliver.c: the instance id of the object that must still be there
## for that call, and then the loop's own notes. The id is zero if there is no callable.
var targets := PackedInt64Array()
var checks := _HandlerChecks.new()


func _init() -> void:
	super("Handlers")


func close() -> void:
	super()
	callables.clear()
	targets.fill(0)


## Brings up to date what the delivery loops read of a handler. The native one gets it if it can
## call it, and otherwise leaves its rows to GDScript.
func refresh(handler: _Handler, is_active: bool) -> void:
	handler.is_active = is_active
	if not handler.is_registered:
		return
	var index := handler.id & _Constants.INDEX_MASK
	if index >= callables.size():
		_grow(2 * entries.size())
	callables[index] = null
	targets[_TARGET_SIZE * index] = 0
	targets[_TARGET_SIZE * index + 1] = 0
	if not is_active:
		return
	handler.is_threaded = handler.options.get(&"threaded", handler.node and handler.node.threaded)
	handler.is_plain = handler.lasts and not handler.is_threaded
	var callable := handler.callable
	var kept_by := handler.owner.object_id if handler.owner else callable.get_object_id()
	var is_own := kept_by == callable.get_object_id()
	# The loop can watch only one object, and doesn't know whether a method has run in this pulse.
	if (is_own or callable.get_object() is Script) and not (handler.method or handler.is_threaded):
		callables[index] = callable.get_method() if is_own and callable.is_standard() else callable
		targets[_TARGET_SIZE * index] = kept_by


# A running loop points into the old targets, so they stay where they are, and offer it nothing.
func _grow(size: int) -> void:
	var old := targets
	targets = old.duplicate()
	targets.resize(_TARGET_SIZE * size)
	old.fill(0)
	callables.resize(size)
