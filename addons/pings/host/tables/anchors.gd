@tool
extends "registry.gd"
## The anchors of sources, listeners and their ancestors, each kept until its object is freed.

const _Anchor := preload("anchor.gd")
const _NativeLibrary := preload("../../bridge/native_library.gd")
const _Places := preload("places.gd")

var by_object: Dictionary[int, _Anchor] = {}
## Those of objects that are no nodes.
var not_nodes: Dictionary[_Anchor, bool] = {}
## Whether the loops over anchors and deliveries are those of the native library.
var is_native := _NativeLibrary.has_loops()

# By index: the 3D nodes, their instance ids, and those of the 2D nodes. Null or zero for the rest.
var _nodes_3d: Array[Node3D] = []
var _ids_3d := PackedInt64Array()
var _ids_2d := PackedInt64Array()
var _gather := _NativeLibrary.method("gather") if is_native else Callable()
# Each viewport above an anchor has one too, kept here with the ids of its 3D and 2D worlds.
var _viewports: Dictionary[int, PackedInt64Array] = {}


func _init() -> void:
	super("Anchors")


func anchor_of(object: Object) -> _Anchor:
	var anchor: _Anchor = by_object.get(object.get_instance_id())
	if not anchor:
		anchor = _Anchor.new(object)
		register(anchor)
		by_object[anchor.object_id] = anchor
		_nodes_3d.resize(entries.size())
		_ids_3d.resize(entries.size())
		_ids_2d.resize(entries.size())
		var index := anchor.id & _Constants.INDEX_MASK
		_nodes_3d[index] = object as Node3D
		_ids_3d[index] = anchor.object_id if object is Node3D else 0
		_ids_2d[index] = anchor.object_id if object is CanvasItem else 0
		if object is not Node:
			not_nodes[anchor] = true
		elif object is Viewport:
			_viewports[anchor.object_id] = _worlds_of(object)
	return anchor


## The object of an anchor's id, or null.
func object_of(id: int) -> Object:
	var anchor: _Anchor = entries[id & _Constants.INDEX_MASK] if id > 0 else null
	return instance_from_id(anchor.object_id) if anchor and anchor.id == id else null


## Forgets an object that is freed, and everything that depends on it.
func unregister(entry: _Entry) -> void:
	super(entry)
	var anchor: _Anchor = entry
	by_object.erase(anchor.object_id)
	not_nodes.erase(anchor)
	_viewports.erase(anchor.object_id)
	for dependent: _Entry in anchor.dependents.keys():
		dependent.remove()
	anchor.dependents.clear()


## Drops anchors whose objects are gone: with [param thorough], all of them.
func sweep(thorough := false) -> void:
	_look_at_worlds()
	for anchor in _changed:
		anchor.look()
	if thorough:
		for anchor: _Anchor in watched.keys() + not_nodes.keys():
			anchor.look()


## Nothing tells of a freed object that is no node, so each step looks at all of them.
func sweep_plain_objects() -> void:
	for anchor: _Anchor in not_nodes.keys():
		anchor.look()


## The positions of the anchors at these indices.
func gather(indices: PackedInt32Array) -> PackedVector3Array:
	if is_native:
		return _gather.call(indices, false, _ids_3d, _ids_2d)
	var positions := PackedVector3Array()
	positions.resize(indices.size())
	var nodes := _nodes_3d
	var row := 0
	for index in indices:
		var node := nodes[index]
		if node:
			positions[row] = node.global_position
		else:
			var anchor: _Anchor = entries[index]
			positions[row] = _Places.position_of(instance_from_id(anchor.object_id))
		row += 1
	return positions


func gather_facings(indices: PackedInt32Array) -> PackedVector3Array:
	if is_native:
		return _gather.call(indices, true, _ids_3d, _ids_2d)
	var facings := PackedVector3Array()
	for index in indices:
		facings.append(_Places.facing_of(instance_from_id((entries[index] as _Anchor).object_id)))
	return facings


# Godot has no signal for a viewport that gets another world, and a source is any node.
func _look_at_worlds() -> void:
	for id in _viewports:
		var viewport: Viewport = instance_from_id(id)
		if not viewport:
			continue
		var known := _viewports[id]
		var world_3d := viewport.find_world_3d()
		var world_2d := viewport.find_world_2d()
		if (
			(world_3d.get_instance_id() if world_3d else 0) != known[0]
			or (world_2d.get_instance_id() if world_2d else 0) != known[1]
		):
			_viewports[id] = _worlds_of(viewport)
			_change_below(viewport)


func _change_below(parent: Node) -> void:
	for child in parent.get_children(true):
		var anchor: _Anchor = by_object.get(child.get_instance_id())
		if anchor and child is not Viewport:
			anchor.changed()
			_change_below(child)


static func _worlds_of(viewport: Viewport) -> PackedInt64Array:
	return [_Places.world_of(viewport, false), _Places.world_of(viewport, true)]
