extends RefCounted
## The files that a running scene is made from.

const _Dependencies := preload("../host/base/dependencies.gd")
const _Kinds := preload("../host/tables/node_kinds.gd")

const _SCENES: Array[String] = ["tscn", "scn"]
# Sounds, films, fonts and shaders change nothing that a guard senses. Levels are outputs.
const _IGNORED := "wav ogg mp3 ogv ttf otf woff woff2 gdshader gdshaderinc level"


## [param more] are files that count besides those of the nodes.
static func of(nodes: Array[Node], more: Array[String]) -> PackedStringArray:
	var dependencies := _Dependencies.new(true)
	var waiting: Array[String] = more.duplicate()
	for node in nodes:
		waiting.append(node.scene_file_path)
		if node.get_script():
			waiting.append(node.get_script().resource_path)
			if _Kinds.extends_one_of(node, [&"PingPythonComponent"]):
				waiting.append(_Dependencies.path_of(node.file))
	var seen: Dictionary[String, bool] = {}
	var found := PackedStringArray()
	while waiting:
		var path: String = waiting.pop_back().get_slice("::", 0)
		if seen.has(path):
			continue
		seen[path] = true
		if _counts(path):
			found.append(path)
			waiting.append(path + ".import")
			waiting.append_array(_buffers_of(path))
			for needed in dependencies.of_file(path):
				# A scene that a script names counts once it is in the tree. It may be the next level.
				if path.get_extension() != "gd" or needed.get_extension() not in _SCENES:
					waiting.append(needed)
	return found


static func _counts(path: String) -> bool:
	var is_our_code := path.begins_with("res://addons/pings/") and path.get_extension() != "tres"
	var is_ignored := path.get_extension().to_lower() in _IGNORED.split(" ")
	return (
		path.begins_with("res://")
		and FileAccess.file_exists(path)
		and not (is_our_code or is_ignored)
	)


# A .gltf keeps its meshes in other files, of which Godot knows nothing.
static func _buffers_of(path: String) -> Array[String]:
	var paths: Array[String] = []
	var json := JSON.new()
	if path.ends_with(".gltf") and json.parse(FileAccess.get_file_as_string(path)) == OK:
		for buffer: Dictionary in json.data.get("buffers", []):
			var uri: String = buffer.get("uri", "data:")
			if not uri.begins_with("data:"):
				paths.append(_Dependencies.target_of(uri.uri_file_decode(), path))
	return paths
