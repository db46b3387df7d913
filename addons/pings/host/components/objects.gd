@tool
extends RefCounted
## Objects on their way to Python and back. Only their ids and names cross.


static func describe(object: Object) -> Array:
	if not object:
		return []
	return [object.get_instance_id(), str(object.name) if object is Node else object.get_class()]


## Adds the description of each object in a value.
static func describe_all(value: Variant, descriptions: Array) -> void:
	if typeof(value) == TYPE_OBJECT:
		if is_instance_valid(value):
			descriptions.append(describe(value))
	elif value is Array:
		for each: Variant in value:
			describe_all(each, descriptions)
	elif value is Dictionary:
		describe_all(value.keys() + value.values(), descriptions)


## The value with an object in the place of each id. [param find] gives an id's object.
static func resolved(value: Variant, find: Callable = instance_from_id) -> Variant:
	if value is EncodedObjectAsID:
		return find.call(value.object_id)
	if value is Array:
		return value.map(resolved.bind(find))
	if value is Dictionary:
		var entries := {}
		for key: Variant in value:
			entries[key if key is String else resolved(key, find)] = resolved(value[key], find)
		return entries
	return value
