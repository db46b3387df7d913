@tool
extends RefCounted
## Finds where lamps shine from. One inside a lantern shines through that, and one that is sunk in a
## ceiling or a wall belongs to the nearer side.
##
## That takes a dozen queries or more, so a lamp that stands still keeps its answer for a while.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Constants := preload("../../../protocol/constants.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _Spans := preload("spans.gd")
const _Surfaces := preload("surfaces.gd")

# In physics ticks. Nothing tells when a collider round a lamp has moved or changed its shape.
const _LIFETIME := 60
const _SIDES: Array[Vector3] = [
	Vector3.DOWN, Vector3.UP, Vector3.LEFT, Vector3.RIGHT, Vector3.FORWARD, Vector3.BACK
]

var _caster: _Caster
var _known: _Known
var _surfaces: _Surfaces
var _sides: Array[Vector3]
var _depth: float
# By the lamp's id and the mask: its end, and the tick until which that holds.
var _kept: Dictionary[Array, Array] = {}
var _swept_at := 0


func _init(caster: _Caster, known: _Known, surfaces: _Surfaces) -> void:
	_caster = caster
	_known = known
	_surfaces = surfaces
	_sides = _SIDES if caster.is_3d else _SIDES.slice(0, 4)
	_depth = _Constants.DEEPEST_LAMP * caster.skin


func forget() -> void:
	_kept.clear()


func end_of(id: int, mask: int, place: Vector3, lamp: _Actor) -> _End:
	var now := Engine.get_physics_frames()
	var kept: Array = _kept.get([id, mask], [])
	if kept and now < kept[1] and kept[0].is_like(lamp, place, false):
		return kept[0]
	if now - _swept_at > _LIFETIME:
		_swept_at = now
		for key: Array in _kept.keys():
			if now >= _kept[key][1]:
				_kept.erase(key)
	var end := _surfaces.end_at(place, lamp, false)
	_seat(end)
	# So that a level's lamps don't all come due in one step.
	_kept[[id, mask]] = [end, now + _LIFETIME - id % (_LIFETIME >> 1)]
	return end


func _seat(end: _End) -> void:
	var at := end.open_side + _caster.nudge
	var tried: Array[RID] = []
	for side: Vector3 in [Vector3.ZERO] + _sides:
		var hit := _first_solid(end, at + side * _depth, at - _caster.nudge, not side)
		if hit.is_empty() or hit.rid in tried:
			continue
		tried.append(hit.rid)
		var wall := _known.collider_of(hit.collider_id)
		if not side or _Spans.encloses(_caster, hit.rid, at, at + side * _depth):
			if not _come_out(end, hit.rid, at):
				continue
		elif end.actor.tie_to(wall) != _Actor.Tie.RELATED or not _surrounds(hit.rid, at):
			continue
		if end.open_side + _caster.nudge == at:
			end.fixture = hit.rid
			end.fixture_reach = INF if wall.is_convex() else _depth
		return


# Moves a lamp out of a broad body, unless it is about in the middle. False if it is too deep.
func _come_out(end: _End, body: RID, at: Vector3) -> bool:
	var nearest := {}
	var depth := INF
	for side in _sides:
		var face := _Spans.hit_on(_caster, body, at + side * _depth, at, false)
		if face and face.normal.dot(face.position - at) < depth:
			nearest = face
			depth = face.normal.dot(face.position - at)
	if nearest.is_empty():
		return false
	var normal: Vector3 = nearest.normal
	var behind := at - normal * (depth * _Constants.OFF_CENTRE + _caster.margin)
	var is_central := not _Spans.hit_on(_caster, body, behind, at, false).is_empty()
	if not is_central and _is_broad(body, at + normal * depth, normal):
		end.open_side += normal * (depth + _caster.clearance)
	return true


# Whether a face goes on from a point on it, along each of its two directions.
func _is_broad(body: RID, point: Vector3, normal: Vector3) -> bool:
	var along := normal.cross(
		Vector3.UP if _caster.is_3d and absf(normal.y) < 0.9 else Vector3.BACK
	)
	var lift := normal * _caster.skin
	for way: Vector3 in [along, along.cross(normal)] if _caster.is_3d else [along]:
		var step := way.normalized() * _Constants.BROAD_WALL * _caster.skin
		var goes_on := func(there: Vector3) -> bool:
			return not _Spans.hit_on(_caster, body, there + lift, there - lift, true).is_empty()
		if not [point + step, point - step].any(goes_on):
			return false
	return true


# A hollow lantern, which may be open above and below.
func _surrounds(body: RID, at: Vector3) -> bool:
	var reach := _Constants.BROAD_WALL * _caster.skin
	var is_met := func(side: Vector3) -> bool:
		return not _Spans.hit_on(_caster, body, at + side * reach, at, false).is_empty()
	return _sides.slice(-4).all(is_met)


# With [param from_inside], only one that is round the start.
func _first_solid(end: _End, from: Vector3, to: Vector3, from_inside: bool) -> Dictionary:
	var skipped := end.passable.duplicate()
	var hit := _caster.hit(from, to, skipped, from_inside)
	while hit:
		var wall := _known.collider_of(hit.collider_id)
		var is_solid := wall.is_solid_at(hit.position.move_toward(to, _caster.clearance))
		if is_solid and not wall.is_area and end.is_walled_by(wall):
			return {} if from_inside and hit.normal else hit
		skipped.append(hit.rid)
		hit = _caster.hit(from, to, skipped, from_inside)
	return hit
