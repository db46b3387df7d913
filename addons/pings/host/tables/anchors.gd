@tool
extends "registry.gd"
## The anchors of sources, listeners and their ancestors, each kept until its object is freed.

const _Anchor := preload("anchor.gd")
const _NativeLibrary := preload("../../bridge/native_library.gd")
const _Places := preload("places.gd")

# Nothing tells of a node that is freed outside the tree, so each flush looks at a few.
const _LOOKS_A_FLUSH := 16

var by_object: Dictionary[int, _Anchor] = {}
## Whether the loops over anchors and deliveries are those of the native library.
var is_native := _NativeLibrary.has_loops()

# By index: the 3D nodes, their instance ids, and those of the 2D nodes. Null or zero for the rest.
var _nodes_3d: Array[Node3D] = []
var _ids_3d := PackedInt64Array()
var _ids_2d := PackedInt64Array()
var _to_review: Array[_Anchor] = []
var _not_nodes: Dictionary[_Anchor, bool] = {}
var _outside_tree: Dictionary[_Anchor, bool] = {}
var _unseen: Array[_Anchor] = []
# Each viewport above an anchor has one too, kept here with the ids of its 3D and 2D worlds.
var _viewports: Dictionary[_Anchor, PackedInt64Array] = {}


func _init() -> void:
	super("Anchors")


func anchor_of(object: Object) -> _Anchor:
	var anchor: _Anchor = by_object.get(object.get_instance_id())
	if not anchor:
		anchor = _Anchor.new(self, object)
		register(anchor)
		by_object[anchor.object_id] = anchor
		for column: Variant in [_nodes_3d, _ids_3d, _ids_2d]:
			column.resize(entries.size())
		var index := anchor.id & _Constants.INDEX_MASK
		_nodes_3d[index] = object as Node3D
		_ids_3d[index] = anchor.object_id if object is Node3D else 0
		_ids_2d[index] = anchor.object_id if object is CanvasItem else 0
		review(anchor)
		if object is not Node:
			_not_nodes[anchor] = true
		elif object is Viewport:
			_viewports[anchor] = _worlds_of(object)
	return anchor


## The object of an anchor's id, or null.
func object_of(id: int) -> Object:
	var anchor: _Anchor = entries[id & _Constants.INDEX_MASK] if id > 0 else null
	return instance_from_id(anchor.object_id) if anchor and anchor.id == id else null


## Has the next flush see whether the object is still there, and send its row again.
func review(anchor: _Anchor) -> void:
	if not anchor.awaits_review:
		anchor.awaits_review = true
		_to_review.append(anchor)


## Forgets an object that is freed, and everything that depends on it.
func drop(anchor: _Anchor) -> void:
	unregister(anchor)
	by_object.erase(anchor.object_id)
	_not_nodes.erase(anchor)
	_outside_tree.erase(anchor)
	_viewports.erase(anchor)
	for dependent: _Entry in anchor.dependents.keys():
		dependent.remove()
	anchor.dependents.clear()


## Drops the anchors whose objects are gone: with [param thorough], all of them.
func sweep(thorough := false) -> void:
	_look_at_worlds()
	if not _to_review.is_empty():
		var batch := _to_review
		_to_review = []
		for anchor in batch:
			_review_now(anchor)
	if thorough:
		sweep_plain_objects()
	if not _outside_tree.is_empty():
		if thorough or _unseen.is_empty():
			_unseen.assign(_outside_tree.keys())
		for _look in _unseen.size() if thorough else mini(_LOOKS_A_FLUSH, _unseen.size()):
			_drop_if_freed(_unseen.pop_back())


## Nothing tells of a freed object that is no node, so each step looks at all of them.
func sweep_plain_objects() -> void:
	if not _not_nodes.is_empty():
		_not_nodes.keys().map(_drop_if_freed)


## The positions of the anchors at these indices.
func gather(indices: PackedInt32Array) -> PackedVector3Array:
	if is_native:
		return ClassDB.class_call_static(_NativeLibrary.CLASS, &"gather", indices, _ids_3d, _ids_2d)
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
	var facings := PackedVector3Array()
	for index in indices:
		facings.append(_Places.facing_of(instance_from_id((entries[index] as _Anchor).object_id)))
	return facings


# Godot has no signal for a viewport that gets another world, and a source is any node.
func _look_at_worlds() -> void:
	for anchor in _viewports:
		var viewport := instance_from_id(anchor.object_id) as Viewport
		if viewport and _viewports[anchor] != _worlds_of(viewport):
			_viewports[anchor] = _worlds_of(viewport)
			_review_below(viewport)


func _review_below(parent: Node) -> void:
	for child in parent.get_children(true):
		var anchor: _Anchor = by_object.get(child.get_instance_id())
		if anchor and child is not Viewport:
			review(anchor)
			_review_below(child)


static func _worlds_of(viewport: Viewport) -> PackedInt64Array:
	return [_Places.world_of(viewport, false), _Places.world_of(viewport, true)]


func _review_now(anchor: _Anchor) -> void:
	anchor.awaits_review = false
	_drop_if_freed(anchor)
	if anchor.is_registered:
		changed(anchor)
		var node := instance_from_id(anchor.object_id) as Node
		if node and not node.is_inside_tree():
			_outside_tree[anchor] = true
		else:
			_outside_tree.erase(anchor)


func _drop_if_freed(anchor: _Anchor) -> void:
	if anchor.is_registered and not is_instance_id_valid(anchor.object_id):
		drop(anchor)
