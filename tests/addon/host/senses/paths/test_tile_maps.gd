extends "res://tests/addon/support/level.gd"
## Sound round the tiles of TileMapLayers. Places are in cells of 16 pixels.

const HOUSE := "####### #..#..# #..#..# #.....# #######"
const LEFT := Vector2(1.5, 1.5)
const RIGHT := Vector2(5.5, 1.5)
const ROUND := 1.0 + 3.0 * sqrt(2.0)
# By their atlas x. The last has a collider along its top edge only.
const TILES := ".#+~-"


class Shot:
	extends PingSound

	func _init() -> void:
		radius = 20 * 16


class Digger:
	extends TileMapLayer

	var dug := 0


class Teller:
	extends TileMapLayer

	var paths: PingPaths2D

	func _update_cells(cells: Array[Vector2i], _forced_cleanup: bool) -> void:
		paths.refresh(self, cells)


func before_each() -> void:
	super()
	start_level(true)


func make_tiles(has_physics := true) -> TileSet:
	var tiles := TileSet.new()
	for data: Array in [["ping_transmission", TYPE_FLOAT], ["ping_wall", TYPE_BOOL]]:
		tiles.add_custom_data_layer()
		tiles.set_custom_data_layer_name(tiles.get_custom_data_layers_count() - 1, data[0])
		tiles.set_custom_data_layer_type(tiles.get_custom_data_layers_count() - 1, data[1])
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(80, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 3)
	if has_physics:
		tiles.add_physics_layer()
	for x in TILES.length():
		atlas.create_tile(Vector2i(x, 0))
		var tile := atlas.get_tile_data(Vector2i(x, 0), 0)
		tile.set_custom_data("ping_transmission", [0.0, 0.0, 0.3, 0.8, 0.0][x])
		if x and has_physics:
			var low := -5 if TILES[x] == "-" else 8
			var box := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, low), Vector2(-8, low)]
			tile.add_collision_polygon(0)
			tile.set_collision_polygon_points(0, 0, box)
		tile.set_custom_data("ping_wall", x == 1 and not has_physics)
	return tiles


func paint(layer: TileMapLayer, plan: String, from := Vector2i.ZERO) -> TileMapLayer:
	var rows := plan.split(" ")
	for y in rows.size():
		for x in rows[y].length():
			layer.set_cell(from + Vector2i(x, y), 3, Vector2i(TILES.find(rows[y][x]), 0))
	return layer


func put_layer(plan: String, tiles := make_tiles(), layer := TileMapLayer.new()) -> TileMapLayer:
	return paint(add(layer, {tile_set = tiles}, level), plan)


func put_house(has_physics := true, layer := TileMapLayer.new()) -> TileMapLayer:
	put_layer(HOUSE, make_tiles(has_physics), layer)
	add(PingPaths2D.new(), {name = "Paths"}, layer)
	return layer


func hear(from: Vector2, to: Vector2, ping: Ping = Shot.new()) -> PingLocality:
	var ears := put_ears(to * PIXELS)
	ping.position_2d = from * PIXELS
	var got := Pings.preview(ping)
	ears.get_parent().free()
	return got[0][1] if got else null


## In cells, or -1.
func way(from := LEFT, to := RIGHT) -> float:
	var locality := hear(from, to)
	return locality.distance / PIXELS if locality else -1.0


func test_a_shot_goes_round_the_wall_and_a_guard_looks_at_the_doorway() -> void:
	put_house()
	var ears := put_ears(RIGHT * PIXELS)
	ears.on(Shot, func(_ping, locality): heard.append(locality.origin_2d))
	var shot := Pings.emit_at_2d(Shot.new(), LEFT * PIXELS)
	var got := step()
	check_near([got[0][1], got[1]], [1.0 - ROUND / 20.0, Vector2(64, 48)])
	check("It went round (48.00, 48.00) and (64.00, 48.00)" in Pings.explain(shot, ears).text)


func test_a_preset_keeps_its_corner_loss_and_its_way() -> void:
	put_house()
	var ears := put_ears(RIGHT * PIXELS)
	var preset: PingSound = with(PingSound.new(), {radius = 320.0, corner_loss = 0.4})
	ResourceSaver.save(preset, "user://shot.tres")
	for _copy in 3:
		Pings.emit_at_2d(load("user://shot.tres"), LEFT * PIXELS)
		check_near(share_of(ears), (1.0 - 0.4 * 0.5412) ** 2 * (1.0 - ROUND / 20.0), 1e-4)


func test_a_post_that_is_a_body_does_not_silence_it() -> void:
	put_house()
	put_solid("StaticBody", at(3.5, 3.5), at(0.1, 0.1))
	await physics_ticks(2)
	check_near(way(Vector2(1.5, 3.5), Vector2(5.5, 3.5)), 4.0)


func test_cells_are_dug_and_built() -> void:
	var layer := put_house()
	check_near(way(), ROUND)
	layer.erase_cell(Vector2i(3, 1))
	await physics_ticks(1)
	check_near(way(), 4.0)
	paint(layer, "# # +", Vector2i(3, 1))
	await physics_ticks(1)
	check_near(hear(LEFT, RIGHT).attenuation, 0.3 * (1.0 - ROUND / 20.0))
	layer.clear()
	await physics_ticks(1)
	check_near(way(), 4.0)


func test_with_no_physics_tiles_stop_rays_and_change_at_once() -> void:
	var layer := put_house(false)
	check_between(LEFT * PIXELS, RIGHT * PIXELS, 0.0)
	check_near(way(), ROUND)
	paint(layer, "~", Vector2i(3, 1))
	await physics_ticks(2)
	check_between(LEFT * PIXELS, RIGHT * PIXELS, 0.8)
	paint(layer, ".", Vector2i(3, 1))
	check_near(hear(LEFT, RIGHT).attenuation, 0.8)


func test_a_tile_with_a_collider_counts_once_for_a_ray() -> void:
	paint(put_house(), "+", Vector2i(3, 1))
	await physics_ticks(2)
	check_between(LEFT * PIXELS, RIGHT * PIXELS, 0.3)


func test_a_ping_wall_is_for_the_tiles_with_no_share_of_their_own() -> void:
	var layer := put_map(cells_in(Rect2i(3, -30, 1, 60)))
	add(PingPaths2D.new(), {}, layer)
	check_near(way(), -1.0)
	muffle(layer, 0.5)
	check_near(hear(LEFT, RIGHT).attenuation, 0.4)
	layer.get_child(-1).free()
	check_near(way(), -1.0)


func test_layers_act_together_from_above_or_beside() -> void:
	var tiles := make_tiles()
	var ground := put_layer("....... ....... ....... .......", tiles)
	put_layer("####### #.....# #.....# #.....# #######", tiles)
	put_layer("# #", tiles).position = at(3, 1)
	for parent: Node in [level, ground]:
		var paths: Node = add(PingPaths2D.new(), {}, parent)
		check_near(way(), ROUND)
		paths.free()
	await physics_ticks(2)
	check_near(way(), -1.0, 1e-5, "with no paths")
	check_eq(ground.get_script(), null)


func test_a_layer_is_moved_scaled_turned_and_mirrored() -> void:
	var layer := put_house()
	for size: Vector2 in [Vector2(2, 2), Vector2(-0.5, 0.5)]:
		level.transform = Transform2D(0.7, size, 0.0, Vector2(-900, 400))
		var from := layer.to_global(LEFT * PIXELS) / PIXELS
		check_near(way(from, layer.to_global(RIGHT * PIXELS) / PIXELS), ROUND * size.y, 1e-4)


func test_chunks_stream_in_and_out() -> void:
	add(PingPaths2D.new(), {}, level)
	var tiles := make_tiles()
	put_layer("#### #..# #..# #... ####", tiles)
	var chunk := put_layer("### ..# ..# ..# ###", tiles)
	chunk.position = at(4, 0)
	check_near(way(), ROUND)
	check_near(way(LEFT, Vector2(4, -1)), -1.0, 1e-5, "along the seam")
	level.remove_child(chunk)
	check_near(way(LEFT, Vector2(8, 3)), 1.5 * sqrt(2.0) + 5.0)
	paint(chunk, "#", Vector2i(0, 3))
	level.add_child(chunk)
	check_near(way(), -1.0)
	var far := Vector2i(-20000, 30000)
	paint(chunk, HOUSE, far - Vector2i(4, 0))
	await physics_ticks(1)
	check_near(way(LEFT + Vector2(far), RIGHT + Vector2(far)), ROUND)


func test_every_shape_layout_and_offset_agrees_with_godot() -> void:
	var tiles := make_tiles(false)
	var layer := put_layer("", tiles)
	add(PingPaths2D.new(), {}, layer)
	var random := RandomNumberGenerator.new()
	random.seed = 1
	for cell: Vector2i in cells_in(Rect2i(-4, -4, 8, 8)):
		paint(layer, ".+"[random.randi() % 2], cell)
	await physics_ticks(2)
	for shape: int in [TileSet.TILE_SHAPE_ISOMETRIC, TileSet.TILE_SHAPE_HEXAGON]:
		for way_to_lay in 12:
			tiles.tile_size = Vector2i(32, 20)
			with(tiles, {tile_shape = shape, tile_layout = way_to_lay >> 1})
			tiles.tile_offset_axis = way_to_lay & 1 as TileSet.TileOffsetAxis
			await physics_ticks(1)
			var from := layer.map_to_local(Vector2i(-3, -2)) + Vector2(1.3, 0.4)
			var to := layer.map_to_local(Vector2i(2, 3)) + Vector2(-2.1, 1.7)
			var expected := 1.0
			var before := 0
			for sample in 2001:
				var cell := layer.local_to_map(from.lerp(to, sample / 2000.0))
				var now := maxi(layer.get_cell_atlas_coords(cell).x, 0)
				expected *= 0.3 if now > before else 1.0
				before = now
			check_between(from, to, expected, "shape %d, layout %d" % [shape, way_to_lay])


func test_one_who_stands_in_a_thin_wall_s_cell_stays_on_his_side() -> void:
	var layer := put_layer("####### #.....# #-----# #.....# #######")
	add(PingPaths2D.new(), {}, layer)
	await physics_ticks(2)
	var by_wall := Vector2(1.5, 2.3)
	check_near(way(by_wall, Vector2(1.5, 3.5)), 1.2)
	check_near(way(by_wall, Vector2(4.5, 2.3)), 3.0)
	check_near(way(by_wall, LEFT), -1.0)
	for x in range(1, 6):
		layer.set_cell(Vector2i(x, 2), 3, Vector2i(4, 0), TileSetAtlasSource.TRANSFORM_FLIP_V)
	await physics_ticks(2)
	check_near(way(Vector2(1.5, 2.7), LEFT), 1.2)
	check_near(way(Vector2(1.5, 2.7), Vector2(1.5, 3.5)), -1.0)


func test_a_hollow_tile_lets_sound_out_only_by_its_open_sides() -> void:
	var layer := put_layer("####### #.....# #--.### ####### #######")
	var tile: TileData = layer.tile_set.get_source(3).get_tile_data(Vector2i(4, 0), 0)
	tile.add_collision_polygon(0)
	var ledge := [Vector2(-8, 2), Vector2(-8, 8), Vector2(8, 8), Vector2(8, 2)]
	tile.set_collision_polygon_points(0, 1, ledge)
	add(PingPaths2D.new(), {}, layer)
	await physics_ticks(2)
	check_near(way(Vector2(1.5, 2.25), LEFT), -1.0)
	for depth: float in [2.25, 2.17]:
		check_near(hear(Vector2(2.5, depth), LEFT).origin_2d, Vector2(48, 32))


func test_only_enabled_collision_on_the_wall_mask_is_a_wall() -> void:
	var layer := put_house()
	for change: Array in [
		[layer, "enabled", false],
		[layer, "collision_enabled", false],
		[layer.get_node("Paths"), "wall_mask", 2],
		[layer.tile_set, "physics_layer_0/collision_layer", 2],
	]:
		var before: Variant = change[0].get(change[1])
		change[0].set(change[1], change[2])
		await physics_ticks(2)
		var shot: Ping = with(Shot.new(), {wall_mask = 4})
		check_near(hear(LEFT, RIGHT, shot).distance, 64.0, 1e-5, change[1])
		change[0].set(change[1], before)
		await physics_ticks(2)
		check_near(way(), ROUND, 1e-5, change[1])


func test_a_layer_keeps_its_own_script_and_is_still_followed() -> void:
	var layer := put_house(true, with(Digger.new(), {dug = 7}))
	check_near(way(), ROUND)
	layer.erase_cell(Vector2i(3, 1))
	check_near(way(), 4.0)
	check_eq(layer.get("dug"), 7)


func test_a_large_layer_with_a_script_is_followed_late_unless_it_tells() -> void:
	for layer: TileMapLayer in [Digger.new(), Teller.new()]:
		start_level(true)
		put_house(true, layer)
		layer.set("paths", layer.get_node("Paths"))
		paint(layer, (".".repeat(100) + " ").repeat(50), Vector2i(0, 10))
		check_near(way(), ROUND)
		await physics_ticks(1)
		way()
		layer.erase_cell(Vector2i(3, 1))
		await physics_ticks(1)
		check_near(way(), 4.0 if layer is Teller else ROUND)
		await physics_ticks(5)
		check_near(way(), 4.0)
		paint(layer, "#", Vector2i(3, 1))
		layer.get_node("Paths").refresh()
		check_near(way(), ROUND)


func test_a_door_that_is_a_body_shuts_the_doorway_despite_a_crack() -> void:
	put_house()
	var door := muffle(put_solid("StaticBody", at(3.5, 3.5), at(0.2, 0.9)), 0.25)
	check_near(hear(LEFT, RIGHT).attenuation, 0.25 * (1.0 - ROUND / 20.0))
	door.free()
	check_near(hear(LEFT, RIGHT).attenuation, 1.0 - ROUND / 20.0)


func test_a_layer_past_the_limit_is_refused() -> void:
	paint(put_house(), "#", Vector2i(40000, 0))
	expect_error("each within 32,767 of its origin")
	way()


func test_it_warns_if_no_tile_is_a_wall() -> void:
	var paths: PingPaths2D = put_house().get_node("Paths")
	check_eq(paths._get_configuration_warnings(), [])
	paths.get_parent().tile_set = TileSet.new()
	check("No tile is a wall" in paths._get_configuration_warnings()[0])


func test_the_last_paths_may_outlive_a_layer_and_its_tile_set() -> void:
	var layer := put_house()
	var paths: Node = add(PingPaths2D.new(), {}, level)
	check_near(way(), ROUND)
	var tiles: WeakRef = weakref(layer.tile_set)
	layer.free()
	paths.free()
	check_eq(tiles.get_ref(), null)
