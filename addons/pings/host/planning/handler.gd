@tool
extends "../tables/entry.gd"
## One callable for one ping type.

const _Anchor := preload("../tables/anchor.gd")
const _Entry := preload("../tables/entry.gd")
const _Fields := preload("../../protocol/fields.gd")

var callable: Callable
## False makes its rows in a running table moot.
var is_active := false
## Whether it can simply be called: it is not threaded, and can't outlive its callable's object.
var is_plain := true
var is_threaded := false
var responder: _Entry
## Its responder's node, whose properties it takes where its own options say nothing; or null.
var node: Node
var options: Dictionary
var type_id: int
var depth: int
var handle := make_handle()
## The anchor of another node that the callable belongs to.
var owner: _Anchor
## Handlers with the same number here are one method, which runs once a pulse. Zero for most.
var method := 0
## Its responder's method that takes it out.
var remover: Callable


## The columns of a row that come from the options of [code]on[/code], or else from a responder
## node, which may be null or one in the editor.
static func filters_of(responder_node: Node, given := {}) -> Dictionary:
	var columns := {}
	for option: StringName in _Fields.HANDLER:
		var default: Variant = _Fields.HANDLER[option]
		var inherited: Variant = responder_node.get(option) if responder_node else default
		columns[option] = type_convert(given.get(option, inherited), typeof(default))
	columns.erase(&"threaded")
	return columns


func remove() -> void:
	if is_registered:
		remover.call(self)


## Whether the callable's object and the owner are still there.
func is_callable() -> bool:
	return callable.is_valid() and (owner == null or is_instance_id_valid(owner.object_id))


func row() -> Dictionary:
	return filters_of(node, options).merged(
		{responder = responder.id, type = type_id, depth = depth}
	)
