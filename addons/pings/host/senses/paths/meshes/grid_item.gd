@tool
extends RefCounted
## What one item of a MeshLibrary puts in a sound's way.

# A cell's faces are drawn in by this share, so that one on the edge of a voxel fills only its own.
const _INSET := 0.002
# Lower things are floors and steps.
const _LOWEST_WALL := 0.9

var faces := PackedVector3Array()
var bounds: AABB
## Whether it fills its bounds. Baking would otherwise find a floor inside it.
var is_block := false


## It is made of its collision shapes or, with [param is_as_seen], of its mesh.
func _init(library: MeshLibrary, item: int, is_as_seen: bool) -> void:
	var shapes := [] if is_as_seen else library.get_item_shapes(item)
	for index in range(0, shapes.size(), 2):
		if shapes[index]:
			var own := _faces_of(shapes[index])
			faces.append_array(shapes[index + 1] * own if own else _seen(library, item))
	if is_as_seen:
		faces = _seen(library, item)
	if faces.is_empty():
		return
	bounds = AABB(faces[0], Vector3.ZERO)
	var volume := 0.0
	for first in range(0, faces.size(), 3):
		bounds = bounds.expand(faces[first]).expand(faces[first + 1]).expand(faces[first + 2])
		volume += faces[first].dot(faces[first + 1].cross(faces[first + 2])) / 6.0
	is_block = is_wall() and absf(absf(volume) - bounds.get_volume()) < 0.1 * bounds.get_volume()
	var inset := Basis.from_scale(Vector3.ONE * (1.0 - _INSET))
	faces = Transform3D(inset, bounds.get_center() * _INSET) * faces


func is_wall() -> bool:
	return bounds.size.y > _LOWEST_WALL


# An exported game gets no faces from the other kinds of shape, so their items count as they look.
static func _faces_of(shape: Shape3D) -> PackedVector3Array:
	if shape is BoxShape3D:
		return Transform3D.IDENTITY.scaled(shape.size) * BoxMesh.new().get_faces()
	return shape.get_faces() if shape is ConcavePolygonShape3D else PackedVector3Array()


static func _seen(library: MeshLibrary, item: int) -> PackedVector3Array:
	var mesh := library.get_item_mesh(item)
	if mesh:
		return library.get_item_mesh_transform(item) * mesh.get_faces()
	var found := PackedVector3Array()
	var shapes := library.get_item_shapes(item)
	for index in range(0, shapes.size(), 2):
		var box: AABB = shapes[index].get_debug_mesh().get_aabb() if shapes[index] else AABB()
		var at: Transform3D = (
			shapes[index + 1] * Transform3D(Basis.from_scale(box.size), box.get_center())
		)
		found.append_array(at * BoxMesh.new().get_faces())
	return found
