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
		var classes: Array[StringName] = [field.of, field.of + "2D", field.of + "3D"]
		var has_it: bool = object and _Kinds.extends_one_of(object, classes)
		values[field.name] = object.get(field.name) if has_it else field.default
	return values
