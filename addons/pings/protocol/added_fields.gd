@tool
extends RefCounted
## The columns that only a subclass of a released class has as properties.

const _Fields := preload("fields.gd")


## Each such column of a kind. An object of another class gets the default, even if its own script
## has a variable of that name.
static func columns(kind: String, object: Object = null) -> Dictionary:
	var values := {}
	for field: Dictionary in _Fields.ADDED.get(kind, []):
		var has_it: bool = object and _inherits(object.get_script(), field.of)
		values[field.name] = object.get(field.name) if has_it else field.default
	return values


static func _inherits(type: Script, base: String) -> bool:
	while type and String(type.get_global_name()) not in [base, base + "2D", base + "3D"]:
		type = type.get_base_script()
	return type != null
