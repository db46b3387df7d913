@tool
extends RefCounted
## A ping's fields as a dictionary, for whatever takes pings out of Godot and back.

const _Fields := preload("../../protocol/fields.gd")

const _EXPORTED := PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_STORAGE


static func built_in(ping: Ping) -> Dictionary:
	var fields := {position = ping.position}
	for field: StringName in _Fields.PING:
		fields[field] = ping.get(field)
	return fields


## The exported fields that its type adds to those of Ping.
static func own(ping: Ping) -> Dictionary:
	var fields := {}
	for field: String in own_names(ping.get_script()):
		fields[field] = ping.get(field)
	return fields


static func own_names(type: Script) -> PackedStringArray:
	var names := PackedStringArray()
	for property in type.get_script_property_list():
		var field: String = property.name
		if (
			property.usage & _EXPORTED == _EXPORTED
			and field not in _Fields.PING
			and field[0] != "_"
		):
			names.append(field)
	return names


## Sets one field, also if it is a typed container and the value is not.
static func assign(ping: Ping, field: StringName, value: Variant) -> void:
	var current: Variant = ping.get(field)
	if (current is Array or current is Dictionary) and typeof(value) == typeof(current):
		current = current.duplicate()
		current.assign(value)
		value = current
	ping.set(field, value)
