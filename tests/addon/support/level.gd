extends "res://tests/addon/support/stage.gd"
## Builders for levels as people build them. Sizes are in metres, which in 2D are 16 pixels each.

const PIXELS := 16.0

## Whether the builders make 2D nodes.
var flat := false
## A part of the level, as an instanced scene is.
var level: Node


## Runs a case on a fresh level in 3D, and then in 2D.
func in_both(case: Callable) -> void:
	for is_flat: bool in [false, true]:
		start_level(is_flat)
		await case.call()


func start_level(is_flat := false) -> void:
	if level:
		level.free()
	flat = is_flat
	level = add(Node2D.new() if flat else Node3D.new(), {name = "Level"})


func at(x: float, y := 0.0, z := 0.0) -> Variant:
	return Vector2(x, y) * PIXELS if flat else Vector3(x, y, z)


## A node of a class such as "StaticBody", which is added and then placed.
func put(kind: String, where: Variant = at(0), parent: Node = level) -> Variant:
	var node: Node = ClassDB.instantiate(kind + ("2D" if flat else "3D"))
	parent.add_child(node)
	node.global_position = where
	return node


func add_box(body: Node, size: Variant, offset: Variant = at(0)) -> Node:
	var shape: Node = CollisionShape2D.new() if flat else CollisionShape3D.new()
	shape.shape = with(RectangleShape2D.new() if flat else BoxShape3D.new(), {size = size})
	add(shape, {position = offset}, body)
	return body


func put_solid(kind: String, where: Variant, size: Variant = at(1, 1, 1), parent := level) -> Node:
	return add_box(put(kind, where, parent), size)


## An imported mesh has a static body below it, with one-sided faces.
func put_mesh(mesh: Mesh, where: Vector3, parent := level) -> Node3D:
	var instance: MeshInstance3D = with(put("MeshInstance", where, parent), {mesh = mesh})
	instance.create_trimesh_collision()
	return instance


func put_csg(size: Vector3, where: Vector3, parent := level) -> CSGBox3D:
	return with(put("CSGBox", where, parent), {size = size, use_collision = parent == level})


## A TileMapLayer or a GridMap, in which cell (x, y) fills the square from there to (x + 1, y + 1).
func put_map(cells: Array, shape: Shape3D = BoxShape3D.new()) -> Node:
	if flat:
		var layer: TileMapLayer = add(TileMapLayer.new(), {tile_set = solid_tiles()}, level)
		for cell: Vector2i in cells:
			layer.set_cell(cell, 0, Vector2i.ZERO)
		return layer
	var library := MeshLibrary.new()
	library.create_item(0)
	library.set_item_shapes(0, [shape, Transform3D()])
	var settings := {mesh_library = library, cell_size = Vector3.ONE, cell_center_z = false}
	var map: GridMap = add(GridMap.new(), settings, level)
	for cell: Vector2i in cells:
		map.set_cell_item(Vector3i(cell.x, cell.y, 0), 0)
	return map


func solid_tiles() -> TileSet:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(16, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	return tiles


func cells_in(area: Rect2i) -> Array:
	var cells := []
	for x in range(area.position.x, area.end.x):
		for y in range(area.position.y, area.end.y):
			cells.append(Vector2i(x, y))
	return cells


func muffle(node: Node, transmission: float) -> Node:
	add(PingWall.new(), {transmission = transmission}, node)
	return node


## With no parent, it gets a plain node of its own.
func put_ears(where: Variant, parent: Node = null) -> Node:
	var ears: Node = PingListener2D.new() if flat else PingListener3D.new()
	(parent if parent else put("Node", where)).add_child(ears)
	ears.global_position = where
	ears.on(Ping, func(_ping, locality): heard.append([ears, locality.attenuation]))
	return ears


func shout() -> Ping:
	return with(Ping.new(), {radius = 1e4, falloff = Ping.Falloff.CONSTANT, occluded = true})


func shout_at(where: Variant, source: Node = null) -> Ping:
	if flat:
		return Pings.emit_at_2d(shout(), where, source)
	return Pings.emit_at(shout(), where, source)


## What a listener gets at the next step, or 0.
func share_of(ears: Node) -> float:
	var got := step().filter(func(each: Array) -> bool: return each[0] == ears)
	return got[0][1] if got else 0.0


## From a node, or from a point.
func share(from: Variant, ears: Node) -> float:
	if from is Node:
		Pings.emit(shout(), from)
	else:
		shout_at(from)
	return share_of(ears)


## Checks what passes between two points, in both directions.
func check_between(a: Variant, b: Variant, expected: float, what := "") -> void:
	var shares := []
	for ends: Array in [[a, b], [b, a]]:
		var ears := put_ears(ends[1])
		shares.append(share(ends[0], ears))
		ears.get_parent().free()
	check_near(shares, [expected, expected], 1e-6, "%s from %s to %s" % [what, a, b])
