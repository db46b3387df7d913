extends "res://tests/addon/support/level.gd"
## Levels with one kind of collider each, turned, scaled and mirrored, and random rays through them.

const Spy := preload("spy.gd")
const RAYS := 600
const L_SHAPE: Array[Vector2] = [
	Vector2(-8, -8), Vector2(8, -8), Vector2(8, -3), Vector2(-1, -3), Vector2(-1, 8), Vector2(-8, 8)
]


func test_shapes_in_3d() -> void:
	var heights := PackedFloat32Array(range(20).map(func(at): return sin(at * at)))
	heights[6] = NAN
	var shapes := {
		box = with(BoxShape3D.new(), {size = Vector3(1, 2, 3)}),
		sphere = with(SphereShape3D.new(), {radius = 1.3}),
		capsule = with(CapsuleShape3D.new(), {radius = 0.8, height = 3.5}),
		cylinder = with(CylinderShape3D.new(), {radius = 1.2, height = 2.5}),
		prism = with(PrismMesh.new(), {size = Vector3(3, 3, 2)}).create_convex_shape(),
		pebble = with(SphereMesh.new(), {radius = 1.5, rings = 5}).create_convex_shape(),
		torus = with(TorusMesh.new(), {outer_radius = 2, rings = 9}).create_trimesh_shape(),
		sheet = with(QuadMesh.new(), {size = Vector2(3, 3)}).create_trimesh_shape(),
		heights = with(HeightMapShape3D.new(), {map_width = 5, map_depth = 4, map_data = heights}),
		boundary = with(WorldBoundaryShape3D.new(), {plane = Plane(Vector3(0.6, 0.8, 0), -1)}),
	}
	for kind: String in shapes:
		start_level()
		for index in 2 if kind == "boundary" else 4:
			var body := _body(index)
			body.rotation = Vector3(index, 2 * index, 0.3)
			add(CollisionShape3D.new(), {shape = shapes[kind], position = at(0.3, 0.2)}, body)
		await _shoot(kind)


func test_shapes_in_2d() -> void:
	var shapes := {
		rectangle = with(RectangleShape2D.new(), {size = Vector2(20, 50)}),
		circle = with(CircleShape2D.new(), {radius = 20}),
		capsule_2d = with(CapsuleShape2D.new(), {radius = 10, height = 60}),
		segment = with(SegmentShape2D.new(), {a = at(-2), b = at(2, 1)}),
		boundary_2d = with(WorldBoundaryShape2D.new(), {distance = -30}),
		solids = CollisionPolygon2D.BUILD_SOLIDS,
		segments = CollisionPolygon2D.BUILD_SEGMENTS,
	}
	for kind: String in shapes:
		start_level(true)
		for index in 2 if kind == "boundary_2d" else 4:
			var body := _body(index)
			body.rotation = index + 0.3
			body.scale.y *= -1 if index == 2 else 1
			if shapes[kind] is int:
				var settings := {
					polygon = L_SHAPE, build_mode = shapes[kind], scale = Vector2(3, 2)
				}
				add(CollisionPolygon2D.new(), settings, body)
			else:
				add(CollisionShape2D.new(), {shape = shapes[kind], position = at(0.3)}, body)
		await _shoot(kind)


func test_a_grid_map_and_csg() -> void:
	start_level()
	var map := put_map([])
	var post := with(BoxShape3D.new(), {size = Vector3(0.4, 1.5, 0.8)}) as Shape3D
	var beside := Transform3D(Basis(), Vector3(0.5, 0.2, 0))
	map.mesh_library.set_item_shapes(0, [post, beside, SphereShape3D.new(), beside.inverse()])
	with(map, {cell_size = Vector3(2, 3, 2), cell_scale = 1.2, rotation = Vector3(0, 0.4, 0)})
	for turn in 24:
		map.set_cell_item(Vector3i(turn % 4 - 2, turn % 3 - 1, (turn >> 2) - 3), 0, turn)
	await _shoot("grid map")
	start_level()
	var house := muffle(put_csg(at(6, 3, 5), at(1)), 0.5)
	put_csg(at(5, 2.5, 6), at(1), house).operation = CSGShape3D.OPERATION_SUBTRACTION
	house.rotation.y = 0.5
	put("CSGBox", at(-3))
	await _shoot("csg")


func test_flipped_tiles_with_their_own_shares() -> void:
	for kind: String in ["TileMapLayer", "TileMap"]:
		start_level(true)
		var tiles := solid_tiles()
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(0, "ping_sight_transmission")
		tiles.set_custom_data_layer_type(0, TYPE_FLOAT)
		var atlas: TileSetAtlasSource = tiles.get_source(0)
		var bush := atlas.get_tile_data(Vector2i.ZERO, atlas.create_alternative_tile(Vector2i.ZERO))
		bush.add_collision_polygon(0)
		bush.set_collision_polygon_points(0, 0, L_SHAPE)
		bush.set_custom_data("ping_sight_transmission", 0.7)
		var settings := {tile_set = tiles, rotation = 0.2, scale = Vector2(1.2, 1.2)}
		var map := muffle(add(ClassDB.instantiate(kind), settings, level), 0.4)
		for index in 24:
			var cell := Vector2i(index * 7 % 10 - 5, index * 5 % 9 - 4)
			var tile := [cell, 0, Vector2i.ZERO, int(index % 3 > 0) | index % 8 << 12]
			map.callv("set_cell", tile if map is TileMapLayer else [0] + tile)
		await _shoot(kind)


func test_what_is_off_or_elsewhere() -> void:
	await in_both(
		func() -> void:
			var size: Variant = at(3, 3, 3)
			put_solid("StaticBody", at(0), size)
			put_solid("StaticBody", at(3, 3), size).get_child(0).disabled = true
			put_solid("StaticBody", at(-3, 3), size).process_mode = PROCESS_MODE_DISABLED
			put_solid("StaticBody", at(3, -3), size).collision_layer = 2
			put_solid("Area", at(-3, -3), size)
			put_solid("CharacterBody", at(3), size)
			var empty: Node = CollisionShape2D.new() if flat else CollisionShape3D.new()
			empty.shape = ConcavePolygonShape2D.new() if flat else ConcavePolygonShape3D.new()
			put("StaticBody", at(99)).add_child(empty)
			var apart := {own_world_3d = true, world_2d = World2D.new()}
			put_solid("StaticBody", at(-3), size, add(SubViewport.new(), apart, level))
			await _shoot("what is off")
	)


func test_bodies_made_on_the_server_among_more_cells_than_one_query_finds() -> void:
	await in_both(
		func() -> void:
			var server: Object = PhysicsServer2D if flat else PhysicsServer3D
			var world: Resource = level.get_world_2d() if flat else level.get_world_3d()
			var shape: Resource = put_solid("Area", at(99), at(3, 3, 3)).get_child(0).shape
			put_map(cells_in(Rect2i(6, -25, 50, 50)))
			var plugin := muffle(put("Node"), 0.5)
			var bodies: Array[RID] = [server.body_create(), server.body_create()]
			server.body_attach_object_instance_id(bodies[1], plugin.get_instance_id())
			for index in 2:
				var place: Variant = put("Node", at(4 * index - 2, 1)).global_transform
				server.body_set_mode(bodies[index], server.BODY_MODE_STATIC)
				server.body_add_shape(bodies[index], shape.get_rid(), place)
				server.body_set_state(
					bodies[index], server.BODY_STATE_TRANSFORM, put("Node", at(0, -1)).transform
				)
				server.body_set_space(bodies[index], world.space)
			await _shoot("on the server")
			bodies.map(server.free_rid)
	)


# The first is solid, the next glass, then a curtain and smoke.
func _body(index: int) -> Node:
	var where: Variant = at(index % 2 * 4 - 2, (index >> 1) * 4 - 2)
	var body: Node = put("Area" if index == 3 else "StaticBody", where)
	with(body, {scale = body.scale * (1 + index / 8.0), collision_mask = 0})
	if index == 1:
		var glass := {transmission = 0.1, sight_transmission = 1, scent_transmission = 0}
		add(PingSenseWall.new(), glass, body)
	return muffle(body, index / 4.0) if index > 1 else body


func _shoot(label: String) -> void:
	await physics_ticks(3)
	Spy.install(label)
	var box := AABB(Vector3(-5, -5, -2), Vector3(10, 10, 4))
	if flat:
		box = AABB(Vector3(-80, -80, 0), Vector3(160, 160, 0))
	Spy.shoot(level.get_world_2d() if flat else level.get_world_3d(), box, RAYS)
	check(true)
