extends RefCounted
## Finds the types that a save names. It loads no script but a global class that extends Ping.

const _Constructors := preload("../host/base/constructors.gd")
const _Host := preload("../host/host.gd")
const _InnerClasses := preload("../host/tables/inner_classes.gd")
const _PingFields := preload("../host/tables/ping_fields.gd")
const _PingTypes := preload("../host/tables/ping_types.gd")

var _host: _Host
var _globals := _PingTypes.global_paths()
var _found: Dictionary[Array, Script] = {}
# What `all_loaded` gave, once a key has called for it.
var _inner_classes: Variant


func _init(host: _Host) -> void:
	_host = host


## Null if there is none that can be made. [param fields] are the names of the saved ping's own.
func find(key: String, fields: Array) -> Script:
	var search := [key, fields]
	if not _found.has(search):
		var type := _search(key, fields)
		var can_be_made := type and not (type.is_abstract() or _Constructors.needs_arguments(type))
		_found[search] = type if can_be_made else null
	return _found[search]


func _search(key: String, fields: Array) -> Script:
	var type: Script = load(_globals[key]) if _globals.has(key) else null
	if not type and key.is_absolute_path():
		type = ResourceLoader.get_cached_ref(key) as Script
	if _PingTypes.is_type(type):
		return type
	if _inner_classes == null:
		_inner_classes = _InnerClasses.all_loaded()
	var known: Array = _inner_classes.merged(_host.types.ids).keys().filter(_PingTypes.is_type)
	for each: Script in known:
		if key != _PingTypes.UNNAMED and _PingTypes.key_of(each) == key:
			return each
	return _by_bare_name(key, fields, known)


# Format 1 has only the name of an inner class or a Python type, and from a release export not even
# the name of an inner class. Rather than guess between equals, this finds none.
func _by_bare_name(name: String, fields: Array, known: Array) -> Script:
	var in_python := _host.python.imported_type(name)
	var types := known.filter(_went_by.bind(name))
	if in_python and in_python not in types:
		types.append(in_python)
	var question := {fields = fields, types = [], must_fit = name == _PingTypes.UNNAMED}
	for type: Script in types:
		question.types.append([_PingFields.own_names(type), type in _host.types.ids])
	var places: Variant = _host.wire.ask("save.likeliest_types", question, "load_state")
	return types[places[0]] if places and places.size() == 1 else null


func _went_by(type: Script, name: String) -> bool:
	if not type.resource_path.is_empty():
		return false
	if type.has_meta(&"python_base"):
		return name == type.resource_name
	return name in _inner_classes.get(type, []) + [_PingTypes.UNNAMED, _host.types.known_name(type)]
