extends RefCounted
## The keys by which a save names the game's objects.
##
## A node's key is its path, which starts afresh at a node that has the metadata `ping_key`. A
## resource's key is its path. Finding one never loads anything.

const _Host := preload("../runtime/host.gd")

const META := &"ping_key"
const _DEEPEST := 32

var _keyed_nodes: Dictionary[String, Node] = {}
var _has_looked := false
var _tree := Engine.get_main_loop() as SceneTree


static func key_of(object: Object) -> String:
	if object is Resource and not object.resource_path.is_empty():
		return object.resource_path
	if object is not Node:
		return object.get_class()
	var names := PackedStringArray()
	var node: Node = object
	while node and not node.has_meta(META):
		names.insert(0, node.name)
		node = node.get_parent()
	names.insert(0, str(node.get_meta(META)) if node else "")
	return "/".join(names)


## The keys of the host's anchors and responders, as pings_py/saves/directory.py takes them.
static func directory(host: _Host) -> Dictionary:
	var anchors := {}
	for object_id in host.anchors.by_object:
		anchors[host.anchors.by_object[object_id].id] = key_of(instance_from_id(object_id))
	var responders := {}
	for responder: RefCounted in host.responders.entries:
		if responder and responder.is_registered:
			var key: String = key_of(responder.node) if responder.node else responder.key()
			responders[responder.id] = [key, true] if key else [responder.name, false]
	return {anchors = anchors, responders = responders}


## Adds the key of each object in a value to [param keys], by instance id. Returns what in the value
## can't cross the wire, or nothing.
static func collect(value: Variant, keys: Dictionary, depth := 0) -> String:
	if typeof(value) in [TYPE_CALLABLE, TYPE_SIGNAL]:
		return "it holds a " + type_string(typeof(value))
	if depth > _DEEPEST:
		return "its containers nest more than %d deep, or one holds itself" % _DEEPEST
	if typeof(value) == TYPE_DICTIONARY:
		value = value.keys() + value.values()
	if typeof(value) == TYPE_OBJECT and is_instance_valid(value):
		keys[value.get_instance_id()] = key_of(value)
	elif typeof(value) == TYPE_ARRAY:
		for item: Variant in value:
			var trouble := collect(item, keys, depth + 1)
			if trouble:
				return trouble
	return ""


func find(key: String) -> Object:
	if key.begins_with("res://"):
		return ResourceLoader.get_cached_ref(key)
	if key.begins_with("/"):
		return _below(_tree.root, key.trim_prefix("/%s" % _tree.root.name))
	if not _has_looked:
		_has_looked = true
		_index(_tree.root)
	var start := key
	while not _keyed_nodes.has(start) and "/" in start:
		start = start.left(start.rfind("/"))
	return _below(_keyed_nodes.get(start), key.trim_prefix(start))


static func _below(node: Node, path: String) -> Node:
	for name in path.split("/", false):
		if node:
			node = (
				node.get_node_or_null(name)
				if name == name.validate_node_name()
				else _named(node, name)
			)
	return node


# Names that Godot makes up have an @, which no name that a user gives can have.
static func _named(parent: Node, name: String) -> Node:
	for child in parent.get_children(true):
		if child.name == name:
			return child
	return null


func _index(node: Node) -> void:
	if node.has_meta(META):
		_keyed_nodes.get_or_add(str(node.get_meta(META)), node)
	for child in node.get_children():
		_index(child)
