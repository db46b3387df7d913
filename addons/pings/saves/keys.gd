extends RefCounted
## The keys by which a save names the game's objects.
##
## A node's key is its path, which starts afresh at a node that has the metadata `ping_key`. A
## resource's key is its path. Finding one never loads anything.

const _Host := preload("../host/host.gd")

const META := &"ping_key"
const _DEEPEST := 32

# By ping_key, the nodes that have it in tree order. The tree is searched once, if at all.
var _holders: Dictionary[String, Array] = {}
# A ping_key, with a number from its second holder on, and the same the other way round.
var _starts: Dictionary[Node, String] = {}
var _by_start: Dictionary[String, Node] = {}
var _has_looked := false
var _warned: Dictionary[String, bool] = {}
var _tree := Engine.get_main_loop() as SceneTree


## Nodes that share a ping_key are numbered in tree order, unless the caller numbers them itself.
func key_of(object: Object, is_numbered := true) -> String:
	if object is Resource and not object.resource_path.is_empty():
		return object.resource_path
	if object is not Node:
		return object.get_class()
	var names := PackedStringArray()
	var node: Node = object
	while node and not node.has_meta(META):
		names.insert(0, node.name)
		node = node.get_parent()
	names.insert(0, _start_of(node, is_numbered) if node else "")
	return "/".join(names)


## The keys of the host's anchors and responders, as pings_py/formats/saves/directory.py takes them.
func directory(host: _Host) -> Dictionary:
	var anchors := {}
	for object_id in host.anchors.by_object:
		anchors[host.anchors.by_object[object_id].id] = key_of(instance_from_id(object_id), false)
	var responders := {}
	for responder: RefCounted in host.planning.responders.registered():
		var key: String = key_of(responder.node, false) if responder.node else responder.key()
		responders[responder.id] = [key, true] if key else [responder.name, false]
	return {anchors = anchors, responders = responders}


## Adds each object in a value to [param objects], by instance id. Returns what in the value can't
## cross the wire, or nothing.
static func collect(value: Variant, objects: Dictionary, depth := 0, is_key := false) -> String:
	var type := typeof(value)
	if type in [TYPE_CALLABLE, TYPE_SIGNAL]:
		return "it holds a " + type_string(type)
	if is_key and (type == TYPE_DICTIONARY or type > TYPE_ARRAY):
		return "it holds a Dictionary with a %s for a key" % type_string(type)
	if depth > _DEEPEST:
		return "its containers nest more than %d deep, or one holds itself" % _DEEPEST
	if type == TYPE_OBJECT and is_instance_valid(value):
		objects[value.get_instance_id()] = value
	elif type in [TYPE_ARRAY, TYPE_DICTIONARY]:
		for item: Variant in value:
			var trouble := collect(item, objects, depth + 1, is_key or type == TYPE_DICTIONARY)
			if type == TYPE_DICTIONARY and not trouble:
				trouble = collect(value[item], objects, depth + 1)
			if trouble:
				return trouble
	return ""


func find(key: String) -> Object:
	if key.begins_with("res://"):
		return ResourceLoader.get_cached_ref(key)
	if key.begins_with("/"):
		return _below(_tree.root, key.trim_prefix("/%s" % _tree.root.name))
	_look()
	var start := key
	while not _by_start.has(start) and "/" in start:
		start = start.left(start.rfind("/"))
	_warn_if_shared(start)
	return _below(_by_start.get(start), key.trim_prefix(start))


static func _below(node: Node, path: String) -> Node:
	for name in path.split("/", false):
		# Only the names that Godot makes up have an @, and none has what a NodePath gives a meaning.
		var plain := name.replace("@", "")
		node = node.get_node_or_null(name) if node and plain == plain.validate_node_name() else null
	return node


func _start_of(node: Node, is_numbered: bool) -> String:
	_look()
	var key := str(node.get_meta(META))
	if not _starts.has(node):  # It is out of the tree, or on its way out.
		return key + "#0" if _holders.has(key) else key
	_warn_if_shared(key)
	return _starts[node] if is_numbered else key


func _warn_if_shared(key: String) -> void:
	if _holders.get(key, []).size() > 1 and not _warned.has(key):
		_warned[key] = true
		var nodes := _holders[key]
		var text := 'Pings: %d nodes have the ping_key "%s", such as %s and %s, so a save can tell'
		text += " them apart only by their order. Give each a key of its own, also after duplicate()."
		push_warning(text % [nodes.size(), key, nodes[0].get_path(), nodes[1].get_path()])


func _look() -> void:
	if _has_looked:
		return
	_has_looked = true
	var leaving: Dictionary[String, Array] = {}
	_index(_tree.root, _holders, leaving)
	_holders.merge(leaving)
	for key in _holders:
		for index in _holders[key].size():
			var start := "%s#%d" % [key, index + 1] if index else key
			_starts[_holders[key][index]] = start
			_by_start[start] = _holders[key][index]


# A level that is queued for deletion gives way to the one that has been built in its place.
static func _index(node: Node, holders: Dictionary, leaving: Dictionary) -> void:
	if node.is_queued_for_deletion():
		holders = leaving
	if node.has_meta(META):
		holders.get_or_add(str(node.get_meta(META)), []).append(node)
	for child in node.get_children():
		_index(child, holders, leaving)
