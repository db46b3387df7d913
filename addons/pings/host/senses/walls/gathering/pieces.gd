extends RefCounted
## The columns of Pieces in pings_py/formats/colliders: where each kind of node has its shapes.

const _Shapes := preload("shapes.gd")

var shapes := _Shapes.new()
## How many more pieces it takes.
var room := INF

var _body := PackedInt32Array()
var _shape := PackedInt32Array()
var _origin := PackedVector3Array()
var _axis_x := PackedVector3Array()
var _axis_y := PackedVector3Array()
var _axis_z := PackedVector3Array()
var _disabled := PackedByteArray()


## Of a body or an area, in 3D or 2D.
func add_object(body: int, node: Node) -> void:
	var server: Object = PhysicsServer3D if node is Node3D else PhysicsServer2D
	var is_area := node is Area3D or node is Area2D
	# One that isn't processed has left its space.
	var space: RID = server.call("area_get_space" if is_area else "body_get_space", node.get_rid())
	for group: int in node.get_shape_owners():
		var place := Transform3D(node.global_transform * node.shape_owner_get_transform(group))
		var is_off: bool = node.is_shape_owner_disabled(group) or not space.is_valid()
		for index: int in node.shape_owner_get_shape_count(group):
			_add(body, shapes.row_of(node.shape_owner_get_shape(group, index)), place, is_off)


## One shape of a body that was made on the physics server.
func add_loose(body: int, server: Object, rid: RID, index: int) -> void:
	var shape := shapes.row_in_server(server.body_get_shape(rid, index), server == PhysicsServer3D)
	var place: Variant = server.body_get_state(rid, server.BODY_STATE_TRANSFORM)
	_add(body, shape, Transform3D(place * server.body_get_shape_transform(rid, index)), false)


func add_csg(body: int, root: Node3D) -> void:
	_add(body, shapes.row_of(root.bake_collision_shape()), root.global_transform, false)


func add_grid_map(body: int, map: Node3D) -> void:
	var library: MeshLibrary = map.mesh_library
	# By item: each of its shapes, and then that one's transform.
	var items := {}
	for item in library.get_item_list() if library else PackedInt32Array():
		items[item] = library.get_item_shapes(item)
	var cells: Array[Vector3i] = map.get_used_cells()
	cells.sort()
	for cell in cells:
		if room <= 0:
			return
		var parts: Array = items.get(map.get_cell_item(cell), [])
		var basis: Basis = map.get_cell_item_basis(cell) * map.cell_scale
		var place := map.global_transform * Transform3D(basis, map.map_to_local(cell))
		for index in range(0, parts.size(), 2):
			_add(body, shapes.row_of(parts[index]), place * parts[index + 1], false)


## [param body_of] takes a TileData and its collision layers, and gives a body, or -1 for no wall.
func add_tiles(layer: TileMapLayer, body_of: Callable) -> void:
	var is_off := not (layer.enabled and layer.collision_enabled)
	var parts: Dictionary[TileData, Array] = {}
	var cells := layer.get_used_cells() if layer.tile_set else ([] as Array[Vector2i])
	cells.sort()
	for cell in cells:
		if room <= 0:
			return
		var tile := layer.get_cell_tile_data(cell)
		if tile and not parts.has(tile):
			parts[tile] = _parts_of(tile, layer.tile_set, body_of)
		if tile and parts[tile]:
			var place := Transform3D(layer.global_transform * _place_of(cell, layer))
			for part: Vector2i in parts[tile]:
				_add(part.x, part.y, place, is_off)


func to_fields() -> Dictionary:
	return {
		body = _body,
		shape = _shape,
		origin = _origin,
		axis_x = _axis_x,
		axis_y = _axis_y,
		axis_z = _axis_z,
		disabled = _disabled,
	}


static func _place_of(cell: Vector2i, layer: TileMapLayer) -> Transform2D:
	var flips := Vector2(
		-1 if layer.is_cell_flipped_h(cell) else 1, -1 if layer.is_cell_flipped_v(cell) else 1
	)
	var x := Vector2.DOWN if layer.is_cell_transposed(cell) else Vector2.RIGHT
	return Transform2D(x * flips, (Vector2.ONE - x) * flips, layer.map_to_local(cell))


# The body and the shape of each of its convex parts.
func _parts_of(tile: TileData, tiles: TileSet, body_of: Callable) -> Array[Vector2i]:
	var parts: Array[Vector2i] = []
	for layer in tiles.get_physics_layers_count():
		for index in tile.get_collision_polygons_count(layer):
			var body: int = body_of.call(tile, tiles.get_physics_layer_collision_layer(layer))
			var points := tile.get_collision_polygon_points(layer, index)
			if body >= 0 and points.size() >= 3:
				for part in Geometry2D.decompose_polygon_in_convex(points):
					parts.append(Vector2i(body, shapes.add("polygon", part)))
	return parts


func _add(body: int, shape: int, place: Transform3D, is_disabled: bool) -> void:
	if shape == _Shapes.NONE or room <= 0:
		return
	room -= 1
	_body.append(body)
	_shape.append(shape)
	_origin.append(place.origin)
	_axis_x.append(place.basis.x)
	_axis_y.append(place.basis.y)
	_axis_z.append(place.basis.z)
	_disabled.append(int(is_disabled))
