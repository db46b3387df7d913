@tool
extends RefCounted
## Whether a point is inside one body.

const _Caster := preload("caster.gd")

# In skins: how far a prop's mesh may reach behind a point that it encloses.
const _LARGEST_PROP := 1000


## It looks along the line to [param away], and the opposite way.
static func encloses(caster: _Caster, body: RID, point: Vector3, away: Vector3) -> bool:
	var ahead := _hit_on(caster, body, point, away, true)
	if ahead and not ahead.normal:
		return true
	# A mesh has no inside, but round a point there the nearest faces look away on both sides.
	var behind := point + away.direction_to(point) * _LARGEST_PROP * caster.skin
	return _leaves_first(caster, body, point, away) and _leaves_first(caster, body, point, behind)


static func _leaves_first(caster: _Caster, body: RID, point: Vector3, away: Vector3) -> bool:
	var entry := _hit_on(caster, body, point, away, false)
	var short_of: Vector3 = entry.position.move_toward(point, caster.clearance) if entry else away
	return not _hit_on(caster, body, short_of, point, false).is_empty()


static func _hit_on(
	caster: _Caster, body: RID, from: Vector3, to: Vector3, from_inside: bool
) -> Dictionary:
	var skipped: Array[RID] = []
	var hit := caster.hit(from, to, skipped, from_inside)
	while hit and hit.rid != body:
		skipped.append(hit.rid)
		hit = caster.hit(from, to, skipped, from_inside)
	return hit
