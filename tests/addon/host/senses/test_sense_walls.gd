extends "res://tests/addon/support/lit_level.gd"
## Walls with a share for each sense. test_walls.py runs this on Jolt too.

# Of the painted tiles: the plain share, and that of sight.
const TILES := {"#": [0.0, 0.0], "g": [0.0, 1.0], "c": [0.75, 0.25], "d": [0.5, 0.5]}


func test_glass_smoke_and_water_each_stop_their_own_sense() -> void:
	await in_both(
		func() -> void:
			var walls := [
				["StaticBody", {transmission = 0, sight_transmission = 1}, [0, 1, 0]],
				["Area", {transmission = 1, sight_transmission = 0.25}, [1, 0.25, 1]],
				["Area", {transmission = 1, scent_transmission = 0}, [1, 1, 0]],
				["StaticBody", {transmission = 0.5}, [0.5, 0.5, 0.5]],
			]
			for wall: Array in walls:
				var body := put_solid(wall[0], at(1))
				add(PingSenseWall.new(), wall[1], body)
				await physics_ticks(2)
				check_near(_shares(at(0), at(2)), wall[2], 0.002, str(wall[1]))
				body.free()
	)


func test_a_share_can_be_changed_and_given_back() -> void:
	start_level()
	var wall: PingSenseWall = add(PingSenseWall.new(), {}, put_solid("StaticBody", at(1)))
	await physics_ticks(2)
	wall.sight_transmission = 0.25
	check_near(_shares(at(0), at(2)), [0.5, 0.25, 0.5], 0.002)
	expect_error("sight_transmission must be 0 to 1")
	wall.sight_transmission = -0.5
	with(wall, {sight_transmission = -1, transmission = 0.75})
	check_near(_shares(at(0), at(2)), [0.75, 0.75, 0.75], 0.002)
	wall.free()
	check_near(_shares(at(0), at(2)), [0, 0, 0])


func test_single_tiles_have_their_own_shares_though_they_are_one_body() -> void:
	start_level(true)
	var rows := ["#", "g", "c", "ccc", "c c", "cd", "g#", "gcg", "#g"]
	var expected := [
		[0, 0],
		[0, 1],
		[0.75, 0.25],
		[0.75, 0.25],
		[0.5625, 0.0625],
		[0.375, 0.125],
		[0, 0],
		[0, 0.25],
		[0, 0]
	]
	_put_tiles(rows, 14)  # The wider ones lie in two quadrants.
	await physics_ticks(3)
	for row in rows.size():
		var both: Array = expected[row]
		var ends := [at(13, row + 0.5), at(18, row + 0.5)]
		check_near(_shares(ends[0], ends[1]), both + [both[0]], 0.002, rows[row])
		check_near(_shares(ends[1], ends[0]), both + [both[0]], 0.002, rows[row])


func test_slanting_rays_agree_with_walking_the_tiles() -> void:
	start_level(true)
	var random := RandomNumberGenerator.new()
	random.seed = 3
	var rows := []
	for _row in 6:
		rows.append(
			"".join(range(6).map(func(_x: int) -> String: return "ccddg  "[random.randi() % 7]))
		)
	_put_tiles(rows, 0)
	await physics_ticks(3)
	var compared := 0
	for _ray in 30:
		var from := Vector2(-0.5, random.randf_range(0, 6))
		var to := Vector2(6.5, random.randf_range(0, 6))
		var runs := _runs(rows, from, to)
		if runs == _runs(rows, from + Vector2(0, 0.04), to + Vector2(0, 0.04)):
			if runs == _runs(rows, from - Vector2(0, 0.04), to - Vector2(0, 0.04)):
				var expected := 1.0
				for tile in runs:
					expected *= TILES.get(tile, [1, 1])[1]
				check_near(_shares(from * PIXELS, to * PIXELS)[1], expected, 1e-4, runs)
				compared += 1
	check(compared > 15)


func test_a_ray_from_inside_a_tile_pays_nothing_for_the_denser_one_beside_it() -> void:
	start_level(true)
	_put_tiles(["cd"], 0)
	await physics_ticks(3)
	var expected := [TILES.c[0], TILES.c[1], TILES.c[0]]
	check_near(_shares(at(0.5, 0.5), at(0.6, 3)), expected, 0.002)
	check_near(_shares(at(0.6, 3), at(0.5, 0.5)), expected, 0.002)


func test_tiles_follow_their_tile_set_and_a_bad_number_is_named() -> void:
	start_level(true)
	var layer := muffle(put_map([Vector2i(1, 0)]), 0.5)
	await physics_ticks(3)
	check_near(_shares(at(0, 0.5), at(3, 0.5)), [0.5, 0.5, 0.5], 0.002)
	_add_data_layer(layer.tile_set, "ping_scent_transmission")
	var tile: TileData = layer.get_cell_tile_data(Vector2i(1, 0))
	tile.set_custom_data("ping_scent_transmission", 0.25)
	await physics_ticks(3)
	check_near(_shares(at(0, 0.5), at(3, 0.5)), [0.5, 0.5, 0.25], 0.002)
	expect_error("ping_scent_transmission of a tile must be a float from 0 to 1, not 25")
	tile.set_custom_data("ping_scent_transmission", 25.0)
	await physics_ticks(3)
	check_near(_shares(at(0, 0.5), at(3, 0.5)), [0.5, 0.5, 0.5], 0.002)


func test_an_old_tile_map_that_is_isometric_turned_and_scaled_has_its_tiles_shares() -> void:
	start_level(true)
	var tiles: TileSet = with(_painted_tiles(), {tile_shape = TileSet.TILE_SHAPE_ISOMETRIC})
	var diamond := [Vector2(-8, 0), Vector2(0, -8), Vector2(8, 0), Vector2(0, 8)]
	var values := {tile_set = tiles, rotation = 0.5, scale = Vector2(2, 2), position = at(3, 4)}
	var map: Node = add(ClassDB.instantiate("TileMap"), values, level)
	for x in 2:  # A curtain, and then a door.
		var tile: TileData = tiles.get_source(0).get_tile_data(Vector2i.ZERO, 3 + x)
		tile.set_collision_polygon_points(0, 0, diamond)
		map.set_cell(0, Vector2i(0, x), 0, Vector2i.ZERO, 3 + x)
	await physics_ticks(3)
	var ends := [Vector2(0, 0), Vector2(24, 24)].map(map.to_global)
	check_near(_shares(ends[0], ends[1]), [0.375, 0.125, 0.375], 0.002)


func _painted_tiles() -> TileSet:
	var tiles := solid_tiles()
	_add_data_layer(tiles, "ping_transmission")
	_add_data_layer(tiles, "ping_sight_transmission")
	var atlas: TileSetAtlasSource = tiles.get_source(0)
	var square := atlas.get_tile_data(Vector2i.ZERO, 0).get_collision_polygon_points(0, 0)
	for shares: Array in TILES.values():
		var tile := atlas.get_tile_data(Vector2i.ZERO, atlas.create_alternative_tile(Vector2i.ZERO))
		tile.add_collision_polygon(0)
		tile.set_collision_polygon_points(0, 0, square)
		tile.set_custom_data("ping_transmission", shares[0])
		tile.set_custom_data("ping_sight_transmission", shares[1])
	return tiles


func _put_tiles(rows: Array, left: int) -> void:
	var layer: TileMapLayer = add(TileMapLayer.new(), {tile_set = _painted_tiles()}, level)
	for y in rows.size():
		for x in rows[y].length():
			if rows[y][x] in TILES:
				layer.set_cell(
					Vector2i(left + x, y), 0, Vector2i.ZERO, TILES.keys().find(rows[y][x]) + 1
				)


func _add_data_layer(tiles: TileSet, layer_name: String) -> void:
	tiles.add_custom_data_layer()
	tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, layer_name)
	tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, TYPE_FLOAT)


# The tiles on a line, with one letter for each run of like ones.
func _runs(rows: Array, from: Vector2, to: Vector2) -> String:
	var runs := " "
	for index in 1000:
		var cell := Vector2i(from.lerp(to, index / 1000.0).floor())
		var tile: String = rows[cell.y][cell.x] if Rect2i(0, 0, 6, 6).has_point(cell) else " "
		runs += "" if runs.ends_with(tile) else tile
	return runs


# What passes of a shout, of a lamp's light and of a scent.
func _shares(from: Variant, to: Variant) -> Array:
	var ears := put_ears(to)
	var plain := share(from, ears)
	var lamp := put_lamp(from)
	var lit := light(to)
	lamp.get_child(0).wall_mask = 0
	var sight := lit / light(to)
	ears.get_parent().free()
	lamp.free()
	return [plain, sight, _scent(from, to)]


func _scent(from: Variant, to: Variant) -> float:
	var world: Resource = level.get_world_2d() if flat else level.get_world_3d()
	var rays := {
		start = PackedVector3Array([Vector3(from.x, from.y, 0)]),
		end = PackedVector3Array([Vector3(to.x, to.y, 0)]),
		space = PackedInt64Array([world.get_instance_id()]),
		mask = PackedInt64Array([1]),
		sense = PackedInt32Array([2]),
	}
	var spans: Dictionary = (
		Pings._host.senses.rays.cast(rays, func(_id): return null, Callable()).spans
	)
	# A run of one wall may come in pieces that overlap.
	var through := 1.0
	var order := range(spans.get("ray", []).size())
	order.sort_custom(func(a: int, b: int) -> bool: return spans.enters[a] < spans.enters[b])
	var ends := {}
	for row: int in order:
		if spans.enters[row] > ends.get(spans.wall[row], -1.0):
			through *= spans.transmission[row]
		ends[spans.wall[row]] = maxf(ends.get(spans.wall[row], -1.0), spans.leaves[row])
	return through
