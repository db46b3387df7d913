extends RefCounted
## The walls and eyes of the guards' case. referee.py has the same numbers.

const SPACING := 10.0
## Off the lattice of positions, and thinner than it.
const OFFSET := 1.0 / 128
const TRANSMISSION := 0.5
const CONE_ANGLE := 100.0
const SIGHT := 15.0


## Each contender has a physics layer of its own.
static func build(parent: Node, layer: int) -> void:
	var level := Node3D.new()
	parent.add_child(level)
	for index in 10:
		var shape := CollisionShape3D.new()
		shape.shape = BoxShape3D.new()
		shape.shape.size = Vector3(OFFSET, 4, 400)
		var wall := StaticBody3D.new()
		wall.add_child(shape)
		wall.collision_layer = layer
		wall.position.x = index * SPACING + OFFSET
		var muffling := PingWall.new()
		muffling.transmission = TRANSMISSION
		wall.add_child(muffling)
		level.add_child(wall)
