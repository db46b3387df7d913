@tool
extends RefCounted
## Moves a point that lies on a surface to the open side, where every physics engine agrees on it.

const _Caster := preload("caster.gd")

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
# Probes pass just beside the point, which may lie on a seam, where a normal means nothing.
const _SKEW := Vector3(0.94, 1.0, 0.97)
const _FACES_OF_A_CORNER := 3
# Beyond this cosine, two normals are opposite.
const _OPPOSITE := -0.95
# As a share of the skin: lengths that differ by less are the same.
const _TIE := 0.02


## [param first_hit] takes two points, and gives the first wall's hit, from inside too.
static func open_side(point: Vector3, caster: _Caster, first_hit: Callable) -> Vector3:
	var faces: Array[Plane] = []
	var shift := Vector3.ZERO
	for _face in _FACES_OF_A_CORNER:
		var before := shift
		faces += _faces_near(point, shift, caster, first_hit)
		shift = Vector3.ZERO
		for face in faces:
			if face.d <= caster.skin and not faces.any(_overrules.bind(face, caster)):
				shift += face.normal * maxf(caster.clearance - face.distance_to(shift), 0.0)
		if shift.distance_to(before) < _TIE * caster.skin:
			break
	return point + shift


# With the point as their origin, since a plane far from its origin loses precision.
static func _faces_near(
	point: Vector3, shift: Vector3, caster: _Caster, first_hit: Callable
) -> Array[Plane]:
	var sides := _SIDES_3D if caster.is_3d else _SIDES_2D
	var faces: Array[Plane] = []
	var is_near_something := false
	for index in sides.size():
		if 2 * index == sides.size() and not is_near_something:
			break
		var reach := sides[index] * caster.skin * 2
		var hit: Dictionary = first_hit.call(point + shift + reach, point + shift - reach * _SKEW)
		if hit:
			is_near_something = true
			if hit.normal:
				faces.append(Plane(hit.normal, hit.position - point))
	return faces


# Of the two faces of a thin wall, a point belongs to the one that it is further in front of. With
# nothing to choose it stays where it is, unless one is a floor.
static func _overrules(other: Plane, face: Plane, caster: _Caster) -> bool:
	if face.normal.dot(other.normal) > _OPPOSITE:
		return false
	if absf(face.d - other.d) > _TIE * caster.skin:
		return other.d < face.d
	return not (caster.is_3d and caster.is_floor(face.normal))
