@tool
extends RefCounted
## Finds where an inner class is declared, which it doesn't know itself.
##
## It is a constant of its outer class, and of any script that has given it an alias. Godot makes it
## right after the outer class, so that is the newest of the holders that are older than it.

# On an inner class: the instance id of its outer class, and its name there.
const _HOME := &"_pings_home"

# The project's scripts and scenes, listed once.
static var _paths := PackedStringArray()


## Null for any other script, and for one whose outer class can't be found.
static func outer_of(type: Script) -> Script:
	if _is_inner(type) and not type.has_meta(_HOME) and Thread.is_main_thread():
		all_loaded()
	return instance_from_id(type.get_meta(_HOME, [0])[0])


## Empty if it can't be found.
static func name_of(type: Script) -> String:
	if not type.has_meta(_HOME):
		# Only debug builds have a stack, but only there is listing the project's files slow.
		for frame: Dictionary in get_stack():
			var user := ResourceLoader.get_cached_ref(frame.source) as Script
			var found: Variant = user.get_script_constant_map().find_key(type) if user else null
			if found != null:
				return found
	return type.get_meta(_HOME)[1] if outer_of(type) else ""


## The inner classes of the scripts that are loaded, each with all the names that it goes by.
static func all_loaded() -> Dictionary:
	var found := {}
	for script in _loaded_scripts():
		_look_in(script, found)
	return found


static func _is_inner(value: Variant) -> bool:
	return value is GDScript and value.resource_path.is_empty() and not value.has_source_code()


static func _look_in(holder: Script, found: Dictionary) -> void:
	var id := holder.get_instance_id()
	var constants := holder.get_script_constant_map()
	for name: StringName in constants:
		var inner: Variant = constants[name]
		if not _is_inner(inner):
			continue
		# Within one script, a class comes after its aliases.
		if id < inner.get_instance_id() and id >= inner.get_meta(_HOME, [id])[0]:
			inner.set_meta(_HOME, [id, name])
		found.get_or_add(inner, []).append(str(name))
		if found[inner].size() == 1:
			_look_in(inner, found)


static func _loaded_scripts() -> Array[Script]:
	if _paths.is_empty():
		_list("res://")
	var users := []
	for path in _paths:
		var file := ResourceLoader.get_cached_ref(path)
		users.append_array(_values_in(file.get_state()) if file is PackedScene else [file])
	# A built-in script outlives the scene that it was loaded from.
	var tree := Engine.get_main_loop() as SceneTree
	if tree:
		users.append_array([tree] + tree.root.find_children("*", "", true, false))
	var scripts: Dictionary[Script, bool] = {}
	for user: Variant in users:
		if user is Object:
			var script: Script = user if user is Script else user.get_script()
			if script:
				scripts[script] = true
	return scripts.keys()


static func _values_in(scene: SceneState) -> Array:
	var values := []
	for node in scene.get_node_count():
		for property in scene.get_node_property_count(node):
			values.append(scene.get_node_property_value(node, property))
	return values


static func _list(folder: String) -> void:
	if FileAccess.file_exists(folder.path_join(".gdignore")):
		return
	for file in DirAccess.get_files_at(folder):
		var source := file.trim_suffix(".remap")
		if source.get_extension() in ["gd", "tscn", "scn", "tres", "res"]:
			_paths.append(folder.path_join(source))
	for below in DirAccess.get_directories_at(folder):
		_list(folder.path_join(below))
