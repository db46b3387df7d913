@tool
extends "../tables/registry.gd"
## All handlers, with what the native delivery loop needs of them laid out by slot.

const _TARGET_SIZE := 4

## The callable, or just its name if it is a method of the object below. Null unless the handler is
## active and the loop may call it.
var callables := []
## For each, a Target of native/deliver.c: the instance id of the object that must still be there
## for that call, and then the loop's own notes.
var targets := PackedInt64Array()


func _init() -> void:
	super("Handlers")


func register(entry: _Entry) -> void:
	super(entry)
	callables.resize(entries.size())
	targets.resize(_TARGET_SIZE * entries.size())


func unregister(entry: _Entry) -> void:
	withhold(entry)
	super(entry)


func close() -> void:
	super()
	callables.clear()


## Lets the native loop call a handler for as long as an object is there.
func offer(handler: _Entry, callable: Callable, object_id: int) -> void:
	if handler.method:  # Only GDScript's loop knows that it has run in this pulse.
		withhold(handler)
	elif handler.is_registered:
		var is_method := callable.is_standard() and callable.get_object_id() == object_id
		callables[handler.id & INDEX_MASK] = callable.get_method() if is_method else callable
		targets[_TARGET_SIZE * (handler.id & INDEX_MASK)] = object_id


## Leaves a handler's rows to GDScript.
func withhold(handler: _Entry) -> void:
	if handler.is_registered:
		callables[handler.id & INDEX_MASK] = null
