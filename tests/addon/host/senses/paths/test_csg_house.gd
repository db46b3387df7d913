extends "house.gd"
## A house of two storeys, carved out of CSG.
##
## A wall at x = 6 has a doorway from z = 6 to 8. Stairs along z = 1 rise from x = 8 to 14.

const HALL := Vector3(2, 0, 2)
const GUARD := Vector3(10, 1.7, 4)
const UPSTAIRS := Vector3(10, 4.7, 8)


func carve(house: Node, from: Vector3, to: Vector3, adds := false) -> void:
	var box := {size = to - from, position = (from + to) / 2.0, operation = 0 if adds else 2}
	add(ClassDB.instantiate("CSGBox3D"), box, house)


func test_doors_stairs_a_post_and_a_save() -> void:
	start_level()
	var region: Node = add(NavigationRegion3D.new(), {}, level)
	var house: Node = add(ClassDB.instantiate("CSGCombiner3D"), {use_collision = true}, region)
	carve(house, Vector3(-0.2, -0.2, -0.2), Vector3(16.2, 6, 10.2), true)
	carve(house, Vector3(0, 0, 0), Vector3(5.9, 2.8, 10))
	carve(house, Vector3(6.1, 0, 0), Vector3(16, 2.8, 10))
	carve(house, Vector3(5, 0, 6), Vector3(7, 2.2, 8))
	carve(house, Vector3(0, 3, 0), Vector3(16, 5.8, 10))
	carve(house, Vector3(8, 2, 0), Vector3(14, 4, 2))
	for stair in 15:
		carve(house, Vector3(8 + stair * 0.4, 0, 0), Vector3(14, 0.2 + stair * 0.2, 2), true)
	carve(house, Vector3(2.95, 0, 3.95), Vector3(3.05, 2.8, 4.05), true)
	await physics_ticks(3)
	# Left to parse CSG by itself in a running game, Godot warns.
	var source := NavigationMeshSourceGeometryData3D.new()
	source.add_faces(house.get_meshes()[1].get_faces(), Transform3D())
	var mesh := NavigationMesh.new()
	NavigationServer3D.bake_from_source_geometry_data(mesh, source)
	region.navigation_mesh = mesh
	add(PingPaths3D.new(), {}, region)
	await physics_ticks(2)

	check_passes(Vector3(2, 1, 4), Vector3(4, 1, 4), 1.0, "the post")
	check_near(way(HALL, GUARD).get("origin", Vector2()), Vector2(6.5, 6.5), 0.6)
	check_near(way(HALL, UPSTAIRS).get("origin", Vector2()), Vector2(13.5, 2.3), 1.0, "the stairs")
	check_passes(HALL, Vector3(3, 7.7, 3), 0.0, "the roof")

	var door := put_block(Rect2(5.95, 6, 0.1, 2), 0.0, 2.2, "AnimatableBody")
	add(PingWall.new(), {transmission = 0.25}, door)
	await physics_ticks(2)
	check_passes(HALL, UPSTAIRS, 0.25)
	var save := Pings.save_state()
	door.position.z += 2.0
	await physics_ticks(2)
	Pings.load_state(save)
	check_passes(HALL, UPSTAIRS, 1.0, "the door is the scene's")
