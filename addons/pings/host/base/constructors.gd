@tool
extends RefCounted
## What it takes to make an instance of a script.


## The description of the [code]_init[/code] that the type has or inherits; empty if none.
static func init_of(type: Script) -> Dictionary:
	for method in type.get_script_method_list():
		if method.name == "_init":
			return method
	return {}


static func needs_arguments(type: Script) -> bool:
	var init := init_of(type)
	return not init.is_empty() and init.args.size() > init.default_args.size()
