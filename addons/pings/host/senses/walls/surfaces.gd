@tool
extends RefCounted
## Moves an end that lies on a surface to the open side, where every physics engine agrees on it.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")

## As a share of the skin: lengths that differ by less are the same.
const TIE := 0.02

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
const _NONE: Array[RID] = []

## Pairs of offsets. No collider is near a point if no ray between a pair round it hits.
var probes := PackedVector3Array()

var _caster: _Caster
var _known: _Known
var _reaches := PackedVector3Array()
# The last body found to be a solid wall to the end in hand. Most probes meet the same one.
var _plain: RID


func _init(caster: _Caster, known: _Known) -> void:
	_caster = caster
	_known = known
	for side in _SIDES_3D if caster.is_3d else _SIDES_2D:
		_reaches.append(side * caster.skin * 2)
	for reach in _reaches.slice(0, _reaches.size() >> 1):
		probes.append_array([reach, -reach * _SKEW])


func end_at(place: Vector3, actor: _Actor, is_portal: bool) -> _End:
	var end := _End.new(actor, place, is_portal)
	for index in range(0, probes.size(), 2):
		if _caster.hit(place + probes[index], place + probes[index + 1], _NONE, true):
			_look_round(end)
			break
	return end


func _look_round(end: _End) -> void:
	end.is_clear = false
	_plain = RID()
	var faces: Array[Plane] = []
	var shift := Vector3.ZERO
	for _face in _FACES_OF_A_CORNER:
		if not _add_faces_near(end, shift, faces):
			break
		var before := shift
		shift = _off(faces)
		if shift.distance_to(before) < TIE * _caster.skin:
			break
	end.open_side = end.place + shift


# With the end as their origin, since a plane far from its origin loses precision. Returns whether
# anything is near.
func _add_faces_near(end: _End, shift: Vector3, faces: Array[Plane]) -> bool:
	var middle := end.place + shift
	var is_near_something := false
	for index in _reaches.size():
		if 2 * index == _reaches.size() and not is_near_something:
			break
		var from := middle + _reaches[index]
		var to := middle - _reaches[index] * _SKEW
		var hit := _caster.hit(from, to, end.passable, true)
		if hit and hit.rid != _plain:
			hit = _first_surface(hit, from, to, end)
		if hit:
			is_near_something = true
			if hit.normal:
				faces.append(Plane(hit.normal, hit.position - end.place))
	return is_near_something


# It looks past smoke and the actor's own prop, at the floor that those stand on.
func _first_surface(hit: Dictionary, from: Vector3, to: Vector3, end: _End) -> Dictionary:
	var passed: Array[RID] = []
	while hit:
		var met := _known.collider_of(hit.collider_id)
		if not end.is_walled_by(met):
			end.passable.append(hit.rid)
			end.has_own_body = end.has_own_body or met.transmission < 1.0
		elif passed and _caster.is_floor(-hit.normal):
			break
		elif met.transmission == 0.0 and not end.may_be_inside(met):
			_plain = hit.rid
			return hit
		elif hit.normal:
			if _caster.is_floor(hit.normal) or not end.may_rest_on(met):
				return hit
			end.touched.append(hit.rid)
			passed.append(hit.rid)
		else:
			passed.append(hit.rid)
		hit = _caster.hit(from, to, end.passable + passed, true)
	return {normal = Vector3.ZERO} if passed else {}


func _off(faces: Array[Plane]) -> Vector3:
	var shift := Vector3.ZERO
	for face in faces:
		var gap := _caster.clearance - face.distance_to(shift)
		if gap > 0.0 and face.d <= _caster.skin and not faces.any(_overrules.bind(face)):
			shift += face.normal * gap
	return shift


# Of the two faces of a thin wall, a point belongs to the one that it is further in front of. With
# nothing to choose it stays where it is, unless one is a floor.
func _overrules(other: Plane, face: Plane) -> bool:
	if face.normal.dot(other.normal) > _OPPOSITE:
		return false
	if absf(face.d - other.d) > TIE * _caster.skin:
		return other.d < face.d
	return not (_caster.is_3d and _caster.is_floor(face.normal))
