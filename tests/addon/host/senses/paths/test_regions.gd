extends "house.gd"
## Sound over NavigationRegions that Godot has baked, and through their doors.
##
## The house is 12 by 10 m. A wall of 20 cm at x = 6 has a doorway from z = 6 to 8.

const Host := preload("res://addons/pings/host/host.gd")

const DOORWAY := Rect2(5.95, 6, 0.1, 2)

var region: Node


func left() -> Variant:
	return spot(2, 2)


func right() -> Variant:
	return spot(10, 2, 1.7)


func put_region(parent := level) -> Node:
	var made: Node = put("NavigationRegion", at(0), parent)
	if flat:
		made.navigation_polygon = with(NavigationPolygon.new(), {agent_radius = PIXELS / 2.0})
	else:
		var colliders := NavigationMesh.PARSED_GEOMETRY_STATIC_COLLIDERS
		made.navigation_mesh = with(
			NavigationMesh.new(), {geometry_parsed_geometry_type = colliders}
		)
	return made


## A region that is one rectangle, drawn by hand.
func put_patch(area: Rect2, parent := level) -> Node:
	var made := put_region(parent)
	var mesh: Resource = made.navigation_polygon if flat else made.navigation_mesh
	mesh.vertices = corners_of(area)
	mesh.add_polygon([0, 1, 2, 3])
	return made


func corners_of(area: Rect2) -> Array:
	var low := area.position
	return [
		spot(low.x, low.y),
		spot(area.end.x, low.y),
		spot(area.end.x, area.end.y),
		spot(low.x, area.end.y)
	]


func put_paths(parent: Node) -> Node:
	return add(PingPaths2D.new() if flat else PingPaths3D.new(), {}, parent)


func put_walls(parent: Node, low := 0.0) -> void:
	put_block(Rect2(5.9, -1, 0.2, 7), low, low + 3.0, "StaticBody", parent)
	put_block(Rect2(5.9, 8, 0.2, 3), low, low + 3.0, "StaticBody", parent)


func put_house() -> void:
	region = put_region()
	put_walls(region)
	if flat:
		region.navigation_polygon.add_outline(corners_of(Rect2(0, 0, 12, 10)))
	else:
		put_block(Rect2(0, 0, 12, 10), -0.2, 0.0, "StaticBody", region)
	put_paths(region)


func bake() -> void:
	await physics_ticks(2)
	region.call("bake_navigation_polygon" if flat else "bake_navigation_mesh", false)


func test_it_comes_from_the_doorway() -> void:
	await in_both(
		func() -> void:
			put_house()
			await bake()
			var found := way(left(), right())
			check_near(found.origin, Vector2(6.5, 6.5), 0.6)
			check_near(found.length, 12.3, 0.6)
			check_eq(found.share, 1.0)
			check_near(way(spot(2, 7), spot(10, 7)).length, 8.0)
			check(not is_in_sight(left(), right()))
	)


func test_a_post_that_was_not_baked_silences_nothing() -> void:
	put_level_3d()
	await bake()
	put_block(Rect2(2.95, 1.95, 0.1, 0.1))
	check_passes(spot(2, 2, 1), spot(4, 2, 1), 1.0)


func put_level_3d() -> void:
	start_level()
	put_house()


func test_nothing_snaps_through_a_wall() -> void:
	await in_both(
		func() -> void:
			put_house()
			put_block(DOORWAY, 0.0, 3.0, "StaticBody", region)
			if not flat:
				put_block(Rect2(4.5, 1, 1.4, 2), 0.0, 0.8, "StaticBody", region)
			put_block(Rect2(2, 4, 3.9, 0.2), 0.0, 3.0, "StaticBody", region)
			await bake()
			for point: Variant in [spot(5.9, 2, 0.8), spot(5.85, 3.95), spot(5.8, 0.1, 2.8)]:
				check_passes(point, right(), 0.0)
				check_passes(point, spot(4, 8, 1.7), 1.0)
	)


func test_it_takes_the_stairs_and_never_the_ceiling() -> void:
	put_level_3d()
	put_block(Rect2(0, 0, 12, 10), 2.8, 3.0, "StaticBody", region)
	await bake()
	for below: float in [0.0, 1.7, 2.75]:
		for above: Vector3 in [spot(3, 3, 3), spot(3, 3, 4.7), spot(0.1, 0.1, 3)]:
			check_passes(spot(2, 2, below), above, 0.0)
	put_block(Rect2(-8, 0, 8, 2.5), -0.2, 0.0, "StaticBody", region)
	put_block(Rect2(-8, 7, 8, 3), 2.8, 3.0, "StaticBody", region)
	for stair in 15:
		put_block(
			Rect2(-8, 2.5 + 0.3 * stair, 3, 0.3), 0.0, 0.2 * (stair + 1), "StaticBody", region
		)
	await bake()
	var found := way(spot(2, 2), spot(3, 3, 4.7))
	check_near(found.length, 7.5 + 6.0 + 6.0 + 5.5, 1.5)
	check_near(found.origin, Vector2(0.5, 7.5), 0.6)


func test_regions_join_and_follow_the_game() -> void:
	await in_both(
		func() -> void:
			put_walls(level)
			put_paths(put_patch(Rect2(0, 0, 5.5, 10)))
			put_patch(Rect2(6.5, 0, 5.5, 10))
			check_passes(left(), right(), 0.0, "with no doorway")
			var gap := 0.03 if flat else 0.2
			var doorway := put_patch(Rect2(5.5 + gap, 6.5, 1.0 - gap, 1))
			check_passes(left(), right(), 1.0, "streamed in")
			for change: Array in [
				["enabled", false],
				["use_edge_connections", false],
				["position", spot(0, 20)],
				["navigation_polygon" if flat else "navigation_mesh", null],
			]:
				var before: Variant = doorway.get(change[0])
				doorway.set(change[0], change[1])
				check_passes(left(), right(), 0.0, change[0])
				doorway.set(change[0], before)
				check_passes(left(), right(), 1.0, change[0] + " again")
			level.remove_child(doorway)
			check_passes(left(), right(), 0.0, "streamed out")
			level.add_child(doorway)
			level.position = spot(100, 0)
			await physics_ticks(2)
			check_passes(left() + spot(100, 0), right() + spot(100, 0), 1.0, "moved")
	)


func test_a_region_on_another_map_is_left_out() -> void:
	start_level()
	put_walls(level)
	put_paths(put_patch(Rect2(0, 0, 5.5, 10)))
	var map := NavigationServer3D.map_create()
	put_patch(Rect2(5.5, 0, 6.5, 10)).set_navigation_map(map)
	check_passes(left(), right(), 0.0)
	level.free()
	NavigationServer3D.free_rid(map)


func test_a_link_carries_it_while_it_is_enabled() -> void:
	await in_both(
		func() -> void:
			put_walls(level)
			put_paths(put_patch(Rect2(0, 0, 5, 10)))
			put_patch(Rect2(7, 0, 5, 10))
			var ends := {
				start_position = spot(-1, 0), end_position = spot(1, 0), bidirectional = false
			}
			var link: Node = with(put("NavigationLink", spot(6, 6.5)), ends)
			check_near(way(left(), right()).origin, Vector2(7, 6.5))
			check_near(way(right(), left()).origin, Vector2(5, 6.5))
			link.position = spot(6, 7.5)
			check_near(way(left(), right()).origin, Vector2(7, 7.5))
			link.enabled = false
			check_passes(left(), right(), 0.0)
	)


func test_a_door_swings_slides_or_is_switched_off_however_the_mesh_was_baked() -> void:
	for is_baked_shut: bool in [false, true]:
		await in_both(
			func() -> void:
				put_house()
				var hinge: Node = put("Node", spot(6, 6), region if is_baked_shut else level)
				var door := muffle(put_block(DOORWAY, 0.0, 3.0, "StaticBody", hinge), 0.3)
				await bake()
				check_passes(left(), right(), 0.3, "shut")
				for change: Array in [
					[hinge, "rotation", PI / 2.0 if flat else Vector3(0, PI / 2.0, 0)],
					[hinge, "position", spot(6, 4)],
					[door.get_child(0), "disabled", true],
					[door, "collision_layer", 0],
					[door.get_child(1), "transmission", 1.0],
				]:
					var before: Variant = change[0].get(change[1])
					change[0].set(change[1], change[2])
					await physics_ticks(2)
					check_passes(left(), right(), 1.0, "%s %s" % [change[1], is_baked_shut])
					change[0].set(change[1], before)
					await physics_ticks(2)
					check_passes(left(), right(), 0.3, change[1] + " again")
				door.free()
				check_passes(left(), right(), 1.0, "blown up")
		)


func test_an_animatable_door_needs_no_markup_and_may_be_opened_as_the_game_starts() -> void:
	put_level_3d()
	var door := put_block(DOORWAY, 0.0, 3.0, "AnimatableBody", region)
	await bake()
	check_passes(left(), right(), 0.0)
	remove_child(level)
	add_child(level)
	door.position.z -= 2.0
	await physics_ticks(2)
	check_passes(left(), right(), 1.0)


func test_a_door_that_lies_against_a_wall_opens_no_way_through_it() -> void:
	put_level_3d()
	put_block(DOORWAY, 0.0, 3.0, "StaticBody", region)
	var door := muffle(put_block(Rect2(5.8, 1, 0.1, 2), 0.0, 2.0), 0.3)
	await bake()
	check_passes(spot(2, 8), right(), 0.0)
	door.free()
	check_passes(spot(2, 8), right(), 0.0)


func test_a_mesh_or_csg_is_a_door_unless_it_has_a_hole() -> void:
	put_level_3d()
	await bake()
	var leaf := muffle(
		put_mesh(with(BoxMesh.new(), {size = Vector3(0.1, 3, 2)}), spot(6, 7, 1.5)), 0.3
	)
	await physics_ticks(2)
	check_passes(left(), right(), 0.3)
	leaf.free()
	var frame := muffle(put_csg(Vector3(0.1, 3, 4), spot(6, 7, 1.5)), 0.3)
	await physics_ticks(3)
	check_passes(left(), right(), 0.3)
	var hole := put_csg(Vector3(1, 2.4, 2), spot(6, 7, 1), frame)
	hole.operation = CSGShape3D.OPERATION_SUBTRACTION
	await physics_ticks(3)
	region.get_child(-1).refresh(frame)
	check_passes(left(), right(), 1.0)


func test_an_area_is_a_curtain_while_it_has_a_wall() -> void:
	await in_both(
		func() -> void:
			var curtain := muffle(put_block(DOORWAY, 0.0, 3.0, "Area"), 0.8)
			put_house()
			await bake()
			check_passes(left(), right(), 0.8)
			curtain.get_child(1).free()
			check_passes(left(), right(), 1.0)
			muffle(curtain, 0.5)
			check_passes(left(), right(), 0.5)
	)


func test_it_follows_a_mesh_that_is_baked_on_a_thread() -> void:
	put_level_3d()
	await bake()
	check_passes(left(), right(), 1.0)
	put_block(DOORWAY, 0.0, 3.0, "StaticBody", region)
	region.bake_navigation_mesh(true)
	await region.bake_finished
	await physics_ticks(2)
	check_passes(left(), right(), 0.0)


func test_among_many_doors_a_change_is_seen_at_once() -> void:
	put_level_3d()
	var door := muffle(put_block(DOORWAY), 0.3)
	for other in 150:
		muffle(put_block(Rect2(30 + other, 0, 0.1, 1)), 0.3)
	await bake()
	check_passes(left(), right(), 0.3)
	door.get_child(0).disabled = true
	check_passes(left(), right(), 1.0)
	door.get_child(0).free()
	add_box(door, spot(0.1, 2, 3))
	check_passes(left(), right(), 0.3)


func test_without_its_paths_a_level_has_only_its_rays() -> void:
	put_level_3d()
	var door := muffle(put_block(DOORWAY), 0.3)
	await bake()
	check_passes(left(), right(), 0.3)
	region.get_child(-1).free()
	door.free()
	check_passes(left(), right(), 0.0)
	for kind: String in ["Polygons", "Meshes", "Doors"]:
		check_eq(Host.find().tables.registries[kind].registered(), [])


func test_it_says_what_to_do_about_a_bad_mesh() -> void:
	start_level()
	var paths := put_paths(level)
	check("Put it under a NavigationRegion" in paths._get_configuration_warnings()[0])
	region = put_region()
	paths.reparent(region)
	check("press Bake" in paths._get_configuration_warnings()[0])
	var flat_paths: Node = add(PingPaths2D.new(), {}, region)
	check("Use a PingPaths3D" in flat_paths._get_configuration_warnings()[0])
	expect_warning("has no baked navigation mesh")
	check_passes(left(), right(), 1.0)
	region.navigation_mesh.vertices = corners_of(Rect2(0, 0, 1, 1))
	region.navigation_mesh.add_polygon([0, 1, 7])
	expect_error("has a polygon with the index 7, but 4 vertices")
	check_passes(left(), right(), 1.0)
	check_eq(paths._get_configuration_warnings(), [])
	level.free()
