@tool
extends RefCounted


## A property's value as text that is the same wherever its scene or preset is loaded.
static func text(value: Variant, root: Node) -> String:
	if value is Node:
		return "node %s" % root.get_path_to(value)
	if value is Resource:
		return "built in" if value.is_built_in() else value.resource_path.get_file()
	if value is Array and value.any(func(each): return each is Object):
		return "[%s]" % ", ".join(value.map(text.bind(root)))
	return var_to_str(value).replace("\n", " ")
