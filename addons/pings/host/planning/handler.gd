@tool
extends "../tables/entry.gd"
## One callable for one ping type.

const _Anchor := preload("../tables/anchor.gd")
const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")
const _Responder := preload("responder.gd")

var callable: Callable
## False makes its rows in a running table moot.
var is_active := false
## Whether it can simply be called: it is not threaded, and can't outlive its callable's object.
var is_plain := true
var is_threaded := false
var responder: _Responder
var type_id: int
var depth: int
var options: Dictionary
var handle := PingHandle.new()
## The anchor of another node that the callable belongs to.
var owner: _Anchor
## Handlers with the same number here are one method, which runs once a pulse. Zero for most.
var method := 0


func _init() -> void:
	handle._undo = remove


func remove() -> void:
	if is_registered:
		responder.remove_handler(self)


func share_method_with(other: _Handler) -> void:
	other.method = other.method if other.method else other.id
	method = other.method
	responder.refresh_handler(other)
	responder.refresh_handler(self)


func option(name: StringName) -> Variant:
	return options.get(name, responder.options.get(name, _HandlerChecks.DEFAULT_OPTIONS[name]))


## Whether the callable's object and the owner are still there.
func is_callable() -> bool:
	return callable.is_valid() and (owner == null or is_instance_id_valid(owner.object_id))


func row() -> Dictionary:
	return {
		responder = responder.id,
		type = type_id,
		depth = depth,
		ancestors_only = option(&"ancestors_only"),
		ignore_own = option(&"ignore_own"),
		min_attenuation = float(option(&"min_attenuation")),
		by_chance = option(&"by_chance"),
		sensitivity = float(option(&"sensitivity")),
		relations = option(&"relations"),
		wakes_for = float(option(&"wakes_for")),
	}
