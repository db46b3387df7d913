@tool
extends RefCounted
## One house as "tiles" in 2D, as a baked "mesh" and as a "grid" map. A cell is 1 m or 32 px.

const PLAN: Array[String] = [
	"################",
	"#......#.......#",
	"#......#.......#",
	"#..............#",
	"#......#...##..#",
	"#......#...##..#",
	"#......#.......#",
	"#......#.......#",
	"###..#######..##",
	"#..............#",
	"#..............#",
	"################",
]

var map: Node
var bell: Node
var door: Node
var noise: Node

var _root: Node
var _is_2d: bool


func _init(root: Node, kind: String) -> void:
	_root = root
	_is_2d = kind == "tiles"
	var walls: Array[Vector2i] = []
	for y in PLAN.size():
		for x in PLAN[y].length():
			if PLAN[y][x] == "#":
				walls.append(Vector2i(x, y))
	map = call("_make_" + kind, walls)
	add(PingPaths2D.new() if _is_2d else PingPaths3D.new(), "Paths", map)
	bell = put(PingEmitter2D.new() if _is_2d else PingEmitter3D.new(), "Bell", 3.5, 6.5)
	bell.ping = PingSound.new()
	bell.ping.radius = 16.0 * unit()
	for each: Array in [["Clerk", 9.5, 6.5], ["Cook", 9.5, 10.0]]:
		put(PingListener2D.new() if _is_2d else PingListener3D.new(), each[0], each[1], each[2])
	noise = put(PingNoise2D.new() if _is_2d else PingNoise3D.new(), "Pump", 9.5, 10.0)
	noise.radius = 2.5 * unit()
	noise.level = 0.2
	door = put(StaticBody2D.new() if _is_2d else StaticBody3D.new(), "Door", 7.5, 3.5)
	var shape := add(CollisionShape2D.new() if _is_2d else CollisionShape3D.new(), "Shape", door)
	shape.shape = RectangleShape2D.new() if _is_2d else BoxShape3D.new()
	shape.shape.size = Vector2(6, 32) if _is_2d else Vector3(0.2, 2, 1)
	add(PingWall.new(), "Wall", door).transmission = 0.5


func unit() -> float:
	return 32.0 if _is_2d else 1.0


func at(x: float, y: float) -> Variant:
	return Vector2(x, y) * unit() if _is_2d else Vector3(x, 1, y)


func add(node: Node, label: String, parent := _root) -> Node:
	node.name = label
	parent.add_child(node, true)
	node.owner = _root
	return node


func put(node: Node, label: String, x: float, y: float, parent := _root) -> Node:
	node.position = at(x, y)
	return add(node, label, parent)


func _make_tiles(walls: Array[Vector2i]) -> Node:
	var image := Image.create(32, 32, false, Image.FORMAT_RGB8)
	image.fill(Color.SLATE_GRAY)
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(image)
	atlas.texture_region_size = Vector2i(32, 32)
	var layer := TileMapLayer.new()
	layer.tile_set = TileSet.new()
	layer.tile_set.tile_size = Vector2i(32, 32)
	layer.tile_set.add_physics_layer()
	layer.tile_set.add_source(atlas, 0)
	atlas.create_tile(Vector2i.ZERO)
	var square := [Vector2(-16, -16), Vector2(16, -16), Vector2(16, 16), Vector2(-16, 16)]
	atlas.get_tile_data(Vector2i.ZERO, 0).add_collision_polygon(0)
	atlas.get_tile_data(Vector2i.ZERO, 0).set_collision_polygon_points(0, 0, square)
	for cell in walls:
		layer.set_cell(cell, 0, Vector2i.ZERO)
	return add(layer, "Walls")


func _make_grid(walls: Array[Vector2i]) -> Node:
	var grid := GridMap.new()
	grid.cell_size = Vector3(1, 2, 1)
	grid.mesh_library = MeshLibrary.new()
	grid.mesh_library.create_item(0)
	var box := BoxMesh.new()
	box.size = grid.cell_size
	grid.mesh_library.set_item_mesh(0, box)
	grid.mesh_library.set_item_shapes(0, [box.create_convex_shape(), Transform3D()])
	for cell in walls:
		grid.set_cell_item(Vector3i(cell.x, 0, cell.y), 0)
	return add(grid, "Walls")


func _make_mesh(walls: Array[Vector2i]) -> Node:
	var region: NavigationRegion3D = add(NavigationRegion3D.new(), "Floor")
	var boxes := [AABB(Vector3(0, -1, 0), Vector3(16, 1, 12))]
	for cell in walls:
		if cell + Vector2i.LEFT in walls:
			boxes[-1].size.x += 1.0
		else:
			boxes.append(AABB(Vector3(cell.x, 0, cell.y), Vector3(1, 2, 1)))
	for box: AABB in boxes:
		var body := add(StaticBody3D.new(), "Block", region)
		body.position = box.get_center()
		var look := add(MeshInstance3D.new(), "Look", body)
		look.mesh = BoxMesh.new()
		look.mesh.size = box.size
		add(CollisionShape3D.new(), "Shape", body).shape = look.mesh.create_convex_shape()
	region.navigation_mesh = NavigationMesh.new()
	region.navigation_mesh.agent_radius = 0.25
	region.navigation_mesh.geometry_parsed_geometry_type = (
		NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
	)
	region.bake_navigation_mesh(false)
	return region
