extends SubViewport
## The level of dungeon_mesh.py, in a world of its own. Everyone is a metre above its floor.

const FLOOR := Vector3.DOWN

var region := NavigationRegion3D.new()


func _init(options: Dictionary) -> void:
	own_world_3d = true
	render_target_update_mode = UPDATE_DISABLED
	var mesh := NavigationMesh.new()
	mesh.agent_radius = 0.0
	mesh.vertices = options.vertices
	for polygon: Array in options.polygons:
		mesh.add_polygon(polygon)
	region.navigation_mesh = mesh
	region.position = FLOOR
	add_child(region)


func add_walls(walls: Array) -> void:
	var whole := AABB(FLOOR, Vector3.DOWN).abs()
	for wall: Array in walls:
		var box := AABB(
			Vector3(wall[0], -1, wall[1]), Vector3(wall[2] - wall[0], 3, wall[3] - wall[1])
		)
		_add_box(box)
		whole = whole.expand(Vector3(box.end.x, -1, box.end.z))
	_add_box(whole)


## Returns its shape, which is switched off.
func add_door(column: int, row: int, is_along_x: bool) -> CollisionShape3D:
	var size := Vector3(0.1, 3, 1) if is_along_x else Vector3(1, 3, 0.1)
	var shape := _add_box(AABB(Vector3(column + 0.5, 0.5, row + 0.5) - size / 2.0, size))
	var wall := PingWall.new()
	wall.transmission = 0.0
	shape.add_sibling(wall)
	shape.disabled = true
	return shape


func _add_box(box: AABB) -> CollisionShape3D:
	var body := StaticBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = BoxShape3D.new()
	shape.shape.size = box.size
	body.position = box.get_center()
	body.add_child(shape)
	add_child(body)
	return shape
