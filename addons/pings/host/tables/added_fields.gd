@tool
extends RefCounted
## The columns that only a subclass of a released class has as properties.

const _Fields := preload("../../protocol/fields.gd")
const _Kinds := preload("node_kinds.gd")


## Each such column of a kind. An object of another class gets the default, even if its own script
## has a variable of that name.
static func columns(kind: String, object: Object = null) -> Dictionary:
	var values := {}
	for field: Dictionary in _Fields.ADDED.get(kind, []):
		values[field.name] = object.get(field.name) if _has(object, field) else field.default
	return values


## The names of those that this object has, as all with its script do.
static func names_in(kind: String, object: Object) -> Array[StringName]:
	var names: Array[StringName] = []
	for field: Dictionary in _Fields.ADDED.get(kind, []):
		if _has(object, field):
			names.append(field.name)
	return names


static func _has(object: Object, field: Dictionary) -> bool:
	var classes: Array[StringName] = [field.of, field.of + "2D", field.of + "3D"]
	return object and _Kinds.extends_one_of(object, classes)
