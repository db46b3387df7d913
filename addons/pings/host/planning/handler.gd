@tool
extends "../tables/entry.gd"
## One callable for one ping type.

const _Anchor := preload("../tables/anchor.gd")
const _Entry := preload("../tables/entry.gd")
const _Handler := preload("handler.gd")
const _NodeEntry := preload("../tables/node_entry.gd")
const _PingTypes := preload("../tables/ping_types.gd")

var callable: Callable
## False makes its rows in a running table moot.
var is_active := false
## Whether its callable is good for as long as it is registered.
var lasts: bool
## Whether it can simply be called: it lasts, and is not threaded.
var is_plain := true
var is_threaded := false
var responder: _Entry
## Its responder's node, whose properties it takes where its own options say nothing; or null.
var node: Node
var options: Dictionary
var type: Script
var type_id: int
var depth: int
var handle := make_handle()
## The anchor of another node that the callable belongs to.
var owner: _Anchor
## Handlers with the same number here are one method, which runs once a pulse. Zero for most.
var method := 0
## Of its callable and that one's arguments, as they were when it was made.
var call_hash: int
## Its responder's method that takes it out.
var remover: Callable


## The columns of a row that come from the options of [code]on[/code], or else from a responder
## node, which may be null or one in the editor.
static func filters_of(responder_node: Node, given := {}) -> Dictionary:
	var columns := _NodeEntry.properties_of(responder_node, "Handlers")
	for option: StringName in given:
		if columns.has(option):
			columns[option] = type_convert(given[option], typeof(columns[option]))
	columns.erase(&"threaded")
	return columns


func remove() -> void:
	if is_registered:
		remover.call(self)


## Whether the callable's object and the owner are still there.
func is_callable() -> bool:
	return callable.is_valid() and (owner == null or is_instance_id_valid(owner.object_id))


## Bound callables are equal whatever their arguments, and two empty arrays are equal too.
func is_same_call(other: _Handler) -> bool:
	if callable != other.callable:
		return false
	var arguments := callable.get_bound_arguments()
	var others := other.callable.get_bound_arguments()
	for index in arguments.size():
		if not is_same(arguments[index], others[index]):
			return false
	return true


## Whether both could get one pulse. A Python type can have two bases.
func may_overlap(other: _Handler) -> bool:
	if _PingTypes.inherits(type, other.type) or _PingTypes.inherits(other.type, type):
		return true
	return type.has_meta(&"python_key") or other.type.has_meta(&"python_key")


func row() -> Dictionary:
	var columns := filters_of(node, options)
	columns.merge({responder = responder.id, type = type_id, depth = depth})
	return columns
