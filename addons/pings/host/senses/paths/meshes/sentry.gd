@tool
extends RefCounted
## Finds the doors that have moved or been switched, among all of them, at the least cost for each.

const _Kinds := preload("../../../tables/node_kinds.gd")

## Set it when a door or one of its shapes has come or gone.
var is_stale := true

# Typed, which halves the time, for what nearly all doors are made of.
var _shapes_3d: Array[CollisionShape3D] = []
var _bodies_3d: Array[CollisionObject3D] = []
var _places_3d: Array[Transform3D] = []
# A door's layers, or -1 while its shape is disabled.
var _layers_3d := PackedInt64Array()
# The others: each is a part, its door, its place and its layers.
var _others: Array[Array] = []


## Right after it was stale, it finds them all.
func changed_among(doors: Dictionary) -> Array[Node]:
	var found: Array[Node] = []
	if is_stale:
		_list(doors)
	var at := 0
	for shape in _shapes_3d:
		var layers := -1 if shape.disabled else _bodies_3d[at].collision_layer
		if layers != _layers_3d[at] or layers > 0 and shape.global_transform != _places_3d[at]:
			_layers_3d[at] = layers
			_places_3d[at] = shape.global_transform
			found.append(_bodies_3d[at])
		at += 1
	for other in _others:
		var part: Node = other[0]
		var is_off: bool = not part.use_collision if part == other[1] else part.disabled
		var layers: int = -1 if is_off else other[1].collision_layer
		if layers != other[3] or layers > 0 and part.global_transform != other[2]:
			other[2] = part.global_transform
			other[3] = layers
			found.append(other[1])
	return found


func _list(doors: Dictionary) -> void:
	is_stale = false
	_shapes_3d.clear()
	_bodies_3d.clear()
	_others.clear()
	for door: Node in doors:
		for part: Node in [door] if _Kinds.is_csg(door) else door.get_children():
			if part is CollisionShape3D:
				_shapes_3d.append(part)
				_bodies_3d.append(door)
			elif part == door or _Kinds.is_shape(part):
				_others.append([part, door, part.global_transform, -2])
	_places_3d.resize(_shapes_3d.size())
	_layers_3d.resize(_shapes_3d.size())
	_layers_3d.fill(-2)
