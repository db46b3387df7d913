extends "house.gd"
## Sound over GridMaps. A cell is 2 m wide and 3 m high, and its item stands on its bottom.

enum Item { FLOOR, BLOCK, WALL, DOORWAY, STAIRS }

# The boxes of each item. A wall runs along z, through the middle of its cell, on a floor.
const SLAB := AABB(Vector3(-1, -0.2, -1), Vector3(2, 0.2, 2))
const BOXES := {
	Item.FLOOR: [SLAB],
	Item.BLOCK: [AABB(Vector3(-1, 0, -1), Vector3(2, 3, 2))],
	Item.WALL: [SLAB, AABB(Vector3(-0.05, 0, -1), Vector3(0.1, 3, 2))],
	Item.DOORWAY:
	[
		SLAB,
		AABB(Vector3(-0.05, 0, -1), Vector3(0.1, 3, 0.5)),
		AABB(Vector3(-0.05, 0, 0.5), Vector3(0.1, 3, 0.5)),
		AABB(Vector3(-0.05, 2.1, -0.5), Vector3(0.1, 0.9, 1)),
	],
}
const SIGNS := ".#|d^"
const HOUSE := "####### #..|..# #..|..# #..d..# #######"
const LEFT := Vector3(3, 0, 3)
const RIGHT := Vector3(11, 1.7, 3)

var has_physics: bool


## Runs a case on a fresh level with collision, and then without.
func either_way(case: Callable) -> void:
	for physics: bool in [true, false]:
		start_level()
		has_physics = physics
		await case.call()


func make_library() -> MeshLibrary:
	var library := MeshLibrary.new()
	var steps := range(12).map(
		func(step: int) -> AABB:
			return AABB(Vector3(-1, 0, step / 3.0 - 1), Vector3(2, (step + 1) / 4.0, 1 / 3.0))
	)
	for item: int in Item.values():
		var tool := SurfaceTool.new()
		var shapes := []
		for box: AABB in BOXES.get(item, steps):
			var place := Transform3D(Basis.IDENTITY, box.get_center())
			tool.append_from(with(BoxMesh.new(), {size = box.size}), 0, place)
			shapes += [with(BoxShape3D.new(), {size = box.size}), place]
		library.create_item(item)
		library.set_item_mesh(item, tool.commit())
		library.set_item_shapes(item, shapes if has_physics else [])
	return library


## Each plan is a storey, whose rows run along z. Any other sign is an empty cell.
func put_grid(plans: Array, has_paths := true) -> GridMap:
	var settings := {
		mesh_library = make_library(), cell_size = Vector3(2, 3, 2), cell_center_y = false
	}
	var map: GridMap = add(GridMap.new(), settings, level)
	for y in plans.size():
		var rows: PackedStringArray = plans[y].split(" ")
		for z in rows.size():
			for x in rows[z].length():
				map.set_cell_item(Vector3i(x, y, z), SIGNS.find(rows[z][x]))
	if has_paths:
		add(PingPaths3D.new(), {}, map)
	return map


func test_it_comes_through_the_doorway_in_a_thin_wall() -> void:
	await either_way(
		func() -> void:
			put_grid([HOUSE])
			await physics_ticks(2)
			var found := way(LEFT, RIGHT)
			check_near(found.origin, Vector2(7.05, 6.5), 0.3)
			check_near(
				found.length, Vector2(2.0 * Vector2(3.95, 3.5).length() + 0.1, 1.7).length(), 0.4
			)
			check(not is_in_sight(LEFT, RIGHT))
			check(is_in_sight(spot(3, 7), spot(11, 7, 1.7)))
			check_passes(spot(2, 3, 1), RIGHT, 1.0, "on a block's face")
			check_passes(LEFT, spot(-5, 3), 0.0, "outside")
			check(is_in_sight(spot(-5, -40), spot(-5, 3)))
	)


func test_cells_are_set_while_the_game_runs() -> void:
	await either_way(
		func() -> void:
			var map := put_grid([HOUSE])
			await physics_ticks(2)
			check_passes(LEFT, RIGHT, 1.0)
			map.set_cell_item(Vector3i(3, 0, 3), Item.WALL)
			await physics_ticks(2)
			check_passes(LEFT, RIGHT, 0.0, "walled up")
			check_passes(spot(6.9, 3), RIGHT, 0.0, "against the wall")
			var turned := map.get_orthogonal_index_from_basis(Basis(Vector3.UP, PI / 2.0))
			map.set_cell_item(Vector3i(3, 0, 3), Item.WALL, turned)
			await physics_ticks(2)
			check_near(way(LEFT, RIGHT).origin, Vector2(7.05, 6), 0.3)
			map.clear()
			await physics_ticks(2)
			check_near(way(LEFT, RIGHT).length, LEFT.distance_to(RIGHT))
	)


func test_it_takes_the_stairs_and_never_the_ceiling() -> void:
	await either_way(
		func() -> void:
			var map := put_grid(
				[
					"###### #....# #....# #....# #....# ######",
					"###### #....# #....# #....# #....# ######"
				]
			)
			await physics_ticks(2)
			for height: float in [0.0, 1.7, 2.7]:
				check_passes(spot(3, 3, height), spot(4, 4, 3), 0.0)
			check(not is_in_sight(spot(3, 3), spot(4, 4, 4.7)))
			map.set_cell_item(Vector3i(4, 1, 2), GridMap.INVALID_CELL_ITEM)
			map.set_cell_item(Vector3i(4, 1, 3), GridMap.INVALID_CELL_ITEM)
			map.set_cell_item(Vector3i(4, 0, 2), Item.STAIRS)
			await physics_ticks(2)
			var found := way(spot(3, 3), spot(3, 4, 4.7))
			check_near(found.origin, Vector2(8, 7.5), 0.7)
			check_near(found.length, 5.1 + 4.4 + 5.8, 1.5)
	)


func test_walls_need_no_floor_and_may_be_in_a_map_beside_it() -> void:
	await either_way(
		func() -> void:
			var walls := put_grid(["___#___ ___#___ ___#___"], false)
			add(PingPaths3D.new(), {}, put_grid([], false))
			await physics_ticks(2)
			check_near(way(spot(3, 5), spot(11, 5)).origin, Vector2(8, 6), 0.01)
			walls.position = Vector3(0, 0, 4)
			await physics_ticks(2)
			check_near(way(spot(3, 5), spot(11, 5)).origin, Vector2(8, 4), 0.01)
			walls.free()
			check_near(way(spot(3, 5), spot(11, 5)).length, 8.0)
	)


func test_a_way_crosses_the_seams_of_a_large_turned_map() -> void:
	has_physics = false
	start_level()
	var row := ".".repeat(11)
	var rows := []
	rows.resize(24)
	rows.fill(row + "|" + row)
	rows[20] = row + "d" + row
	var map := put_grid([" ".join(rows)])
	map.transform = Transform3D(Basis(Vector3.UP, 0.5), Vector3(-20, 5, -9))
	await physics_ticks(2)
	var found := way(map.transform * spot(13, 28), map.transform * spot(33, 28))
	check_near(found.length, 2.0 * Vector2(10, 12.5).length(), 0.6)


func test_a_door_stands_in_its_doorway_and_decoration_in_no_way() -> void:
	has_physics = true
	start_level()
	put_grid([HOUSE])
	has_physics = false
	put_grid(["_ _ _ _###"], false)
	var door := muffle(put_block(Rect2(6.95, 6.5, 0.1, 1), 0.0, 2.1), 0.3)
	await physics_ticks(2)
	check_passes(LEFT, RIGHT, 0.3)
	door.position.z += 1.0
	check_passes(LEFT, RIGHT, 1.0)


func test_it_asks_for_a_library() -> void:
	var paths: Node = add(PingPaths3D.new(), {}, add(GridMap.new()))
	check("Give it a Mesh Library" in paths._get_configuration_warnings()[0])
	check_eq(blast(), [])
