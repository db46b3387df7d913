@tool
extends "row.gd"
## A navigation mesh in the core. Its polygons are a row of their own, so that moving it is cheap.

const _Constants := preload("../../../../protocol/constants.gd")
const _Row := preload("row.gd")
const _Tables := preload("../../../tables/tables.gd")

## For a region's mesh, the margin that baking has left along walls. Otherwise below 0.
var agent_radius := -1.0

var _tables: _Tables
var _shape := _Row.new()


func _init(tables: _Tables) -> void:
	_tables = tables


## Takes the polygons of a NavigationMesh, if it has any. Returns what is wrong with them, or "".
func read(mesh: Resource) -> String:
	var corners := PackedInt32Array()
	var counts := PackedInt32Array()
	remove()
	if mesh.get_polygon_count() > _Constants.MOST_POLYGONS:
		return "has more than %d polygons. Split it" % _Constants.MOST_POLYGONS
	for polygon: PackedInt32Array in mesh.polygons:
		if polygon.size() >= 3:
			corners.append_array(polygon)
			counts.append(polygon.size())
	if counts.is_empty():
		return ""
	var vertices: PackedVector3Array = mesh.vertices
	var used := corners.duplicate()
	used.sort()
	if used[0] < 0 or used[-1] >= vertices.size():
		var given := [used[0] if used[0] < 0 else used[-1], vertices.size()]
		return "has a polygon with the index %d, but %d vertices. Bake it again" % given
	for vertex in vertices:
		if not vertex.is_finite():
			return "has a vertex that is not finite. Bake it again"
	shape(vertices, corners, counts)
	return ""


## It then has to be placed again.
func shape(
	vertices: PackedVector3Array, corners: PackedInt32Array, counts: PackedInt32Array
) -> void:
	remove()
	_shape.put(
		_tables.registries.Polygons, {vertices = vertices, corners = corners, counts = counts}
	)


## Shapes it from rectangles, whose y is its z.
func shape_as(rectangles: Array[Rect2]) -> void:
	var vertices := PackedVector3Array()
	var counts := PackedInt32Array()
	for rectangle in rectangles:
		var low := Vector3(rectangle.position.x, 0.0, rectangle.position.y)
		var high := Vector3(rectangle.end.x, 0.0, rectangle.end.y)
		vertices.append_array([low, Vector3(high.x, 0.0, low.z), high, Vector3(low.x, 0.0, high.z)])
		counts.append(4)
	shape(vertices, PackedInt32Array(range(vertices.size())), counts)


## [param settings] are more columns of PutMeshes. A mesh with no polygons stays out.
func place(space: int, at: Transform3D, settings: Dictionary) -> void:
	if _shape.is_registered:
		var own := {
			space = space,
			polygons = _shape.id,
			origin = at.origin,
			axis_x = at.basis.x,
			axis_y = at.basis.y,
			axis_z = at.basis.z,
			is_2d = false,
			margin = 0.0,
			hover = 0.0,
			gap = 0.0,
			stops_rays = false,
		}
		put(_tables.registries.Meshes, own.merged(settings, true))


## Takes it out, but keeps its polygons for the next [method place].
func lift() -> void:
	super.remove()


func remove() -> void:
	_shape.remove()
	super()


## A 2D transform as one that lays a mesh's x and z along the world's x and y.
static func laid_flat(at: Transform2D) -> Transform3D:
	var origin := Vector3(at.origin.x, at.origin.y, 0.0)
	return Transform3D(
		Vector3(at.x.x, at.x.y, 0.0), Vector3.ZERO, Vector3(at.y.x, at.y.y, 0.0), origin
	)
