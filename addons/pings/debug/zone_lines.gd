@tool
extends RefCounted
## The outlines of a view zone and of a body's points, for the gizmos and the overlay.

const _Eyes := preload("../host/senses/sight/eyes.gd")
const _Places := preload("../host/tables/places.gd")
const _Visible := preload("../host/senses/sight/visible.gd")

## By a zone's place among those of its eyes.
const COLOURS: Array[Color] = [Color(1.0, 0.45, 0.3), Color(1.0, 0.8, 0.3), Color(0.6, 0.9, 0.5)]
const POINT := Color(0.3, 1.0, 0.85)
const _DEGREES_A_SEGMENT := 6.0
const _CROSS := 0.1
const _CROSS_2D := 4.0


static func colour_of(index: int) -> Color:
	return COLOURS[index % COLOURS.size()]


## The frame that the core judges in, which doesn't roll or scale: ahead, to the side, and up.
static func frame_of(eyes: Node) -> Transform3D:
	var ahead := _Places.facing_of(eyes).normalized()
	var side := Vector3.BACK.cross(ahead) if eyes is CanvasItem else ahead.cross(Vector3.UP)
	side = Vector3.RIGHT if side.length() <= 1e-6 else side.normalized()
	return Transform3D(ahead, side, side.cross(ahead), _Places.position_of(eyes))


## Pairs of points in that frame. With [param is_flat], only those at the height of its axis.
static func of(zone: PingViewZone, eyes: Node, is_flat := false) -> PackedVector3Array:
	var lines := PackedVector3Array()
	if zone.range == INF:
		return lines
	var half := zone.angle / 2.0
	var up := _Eyes.height_of(zone, eyes) / 2.0
	var corners: Array[Vector2] = [Vector2(-half, 0.0), Vector2(half, 0.0)]
	_add_arc(lines, corners[0], corners[1])
	if up and not is_flat:
		corners = [Vector2(-half, up), Vector2(half, up), Vector2(half, -up), Vector2(-half, -up)]
		_add_arc(lines, Vector2(0.0, -up), Vector2(0.0, up))
		for index in 4:
			_add_arc(lines, corners[index - 1], corners[index])
	elif eyes is Node3D and not is_flat:
		corners.append_array([Vector2(0.0, -half), Vector2(0.0, half)])
		_add_arc(lines, corners[2], corners[3])
		var rim := PackedVector3Array()
		_add_arc(rim, Vector2(-180.0, 90.0 - half), Vector2(180.0, 90.0 - half))
		lines.append_array(Transform3D(Vector3.UP, Vector3.BACK, Vector3.RIGHT, Vector3.ZERO) * rim)
	for corner in corners if half < 180.0 else []:
		lines.append_array([Vector3.ZERO, _towards(corner)])
	return Transform3D(Basis.IDENTITY * zone.range) * lines


## Pairs of points in world space, which make a cross at each of a body's.
static func of_points(visible: Node) -> PackedVector3Array:
	var lines := PackedVector3Array()
	var arms := Basis.IDENTITY * (_CROSS_2D if visible is Node2D else _CROSS)
	for point in _Visible.positions_of(visible):
		for axis in 2 if visible is Node2D else 3:
			lines.append_array([point - arms[axis], point + arms[axis]])
	return lines


# From degrees to the side and up.
static func _towards(angles: Vector2) -> Vector3:
	var level := Vector2.from_angle(deg_to_rad(angles.x)) * cos(deg_to_rad(angles.y))
	return Vector3(level.x, level.y, sin(deg_to_rad(angles.y)))


static func _add_arc(lines: PackedVector3Array, from: Vector2, to: Vector2) -> void:
	var count := ceilf(from.distance_to(to) / _DEGREES_A_SEGMENT)
	for segment in int(count):
		lines.append(_towards(from.lerp(to, segment / count)))
		lines.append(_towards(from.lerp(to, (segment + 1) / count)))
