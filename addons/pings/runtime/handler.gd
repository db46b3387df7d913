@tool
extends "entry.gd"
## One callable for one ping type.

const _Anchor := preload("anchor.gd")
const _Handler := preload("handler.gd")
const _HandlerChecks := preload("handler_checks.gd")
const _PingTypes := preload("ping_types.gd")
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

var _type: Script


func _init() -> void:
	handle._undo = remove


func remove() -> void:
	if is_registered:
		responder.remove_handler(self)


## Looks among its responder's handlers for the same callable with an overlapping type.
func find_twins(type: Script) -> void:
	_type = type
	for other: _Handler in responder._handlers:
		# Bound callables are equal whatever their arguments.
		if other == self or other.callable != callable or not other._type:
			continue
		if other.callable.get_bound_arguments() != callable.get_bound_arguments():
			continue
		if _may_overlap(type, other._type):
			share_method_with(other)


func share_method_with(other: _Handler) -> void:
	var numbers := [method, other.method]
	for each: _Handler in responder._handlers:
		if each == self or each == other or each.method and each.method in numbers:
			each.method = id
	responder.refresh()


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


# A Python type can have two bases.
static func _may_overlap(one: Script, other: Script) -> bool:
	if _PingTypes.inherits(one, other) or _PingTypes.inherits(other, one):
		return true
	return one.has_meta(&"python_key") or other.has_meta(&"python_key")
