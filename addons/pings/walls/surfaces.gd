@tool
extends RefCounted
## Moves a point that lies on a surface to the open side, where every physics engine agrees on it.

# Every surface faces one of the first half. The others find the way out of a corner.
const _SIDES_3D: Array[Vector3] = [
	Vector3(1, 1, 1),
	Vector3(-1, 1, -1),
	Vector3(1, -1, -1),
	Vector3(-1, -1, 1),
	Vector3(-1, 1, 1),
	Vector3(1, 1, -1),
	Vector3(1, -1, 1),
	Vector3(-1, -1, -1),
]
const _SIDES_2D: Array[Vector3] = [
	Vector3(1, 1, 0), Vector3(1, -1, 0), Vector3(-1, 1, 0), Vector3(-1, -1, 0)
]
# Beyond this cosine, two normals are alike or opposite.
const _PARALLEL := 0.95
# As a share of the skin: two faces whose distances differ by less are equally near.
const _TIE := 0.02


## [param first_hit] takes two points, and gives the first wall's hit, from inside too.
static func open_side(point: Vector3, caster: RefCounted, first_hit: Callable) -> Vector3:
	var sides := _SIDES_3D if caster.is_3d else _SIDES_2D
	var skin: float = caster.skin
	var faces: Array[Plane] = []
	var is_near_something := false
	for index in sides.size():
		if 2 * index == sides.size() and not is_near_something:
			return point
		var reach := sides[index] * skin * 2
		var hit: Dictionary = first_hit.call(point + reach, point - reach)
		is_near_something = is_near_something or not hit.is_empty()
		if hit and hit.normal:
			# Measured from the point, since a plane far from the origin loses its precision.
			faces.append(Plane(hit.normal, hit.position - point))
	var shift := Vector3.ZERO
	for face in faces:
		if face.d <= skin and not faces.any(_is_overruled_by.bind(face, caster)):
			shift += face.normal * maxf(caster.clearance - face.distance_to(shift), 0.0)
	return point + shift


# Of the two faces of a thin wall, a point belongs to the one that it is further in front of. With
# nothing to choose it stays where it is, unless one is a floor.
static func _is_overruled_by(other: Plane, face: Plane, caster: RefCounted) -> bool:
	if face.normal.dot(other.normal) > -_PARALLEL:
		return false
	if absf(face.d - other.d) > _TIE * caster.skin:
		return other.d < face.d
	return not (caster.is_3d and face.normal.y > 0.5)
