@tool
extends RefCounted
## What lies in one body: which stretches of a ray, and whether a point does.

const _Caster := preload("caster.gd")

# Should an engine keep finding the same face, the search still ends.
const _MOST_FACES := 1024
# In skins: how far a prop's mesh may reach behind a point that it encloses.
const _LARGEST_PROP := 1000


## As distances from [param from], in and out; a sheet's stretch has no length. [param others] are
## all other bodies on the way.
static func find(caster: _Caster, from: Vector3, to: Vector3, others: Array[RID]) -> Array[Vector2]:
	var length := from.distance_to(to)
	# A face that is left counts as a little further on, so that touching pieces overlap.
	var faces: Array[Vector2] = []
	for distance in _faces(caster, from, to, others):
		faces.append(Vector2(distance, 1))
	for distance in _faces(caster, to, from, others):
		faces.append(Vector2(length - distance + caster.clearance, -1))
	faces.sort()

	var spans: Array[Vector2] = []
	var entered: Array[float] = []
	var direction := from.direction_to(to)
	var last := 0.0
	for face: Vector2 in faces + [Vector2(length, 0)]:
		# Faces don't tell all: an end may be inside, and of two that coincide only one is hit.
		var middle := from + direction * (last + face.x) / 2
		if _is_inside(caster, middle, direction, others):
			spans.append(Vector2(last, face.x))
		last = face.x
		if face.y > 0:
			entered.append(face.x)
		elif face.y < 0:
			spans.append(Vector2(entered.pop_back() if entered else face.x, face.x))
	for distance in entered:
		spans.append(Vector2(distance, distance))
	return spans


## It looks along the line to [param away], and the opposite way.
static func encloses(caster: _Caster, body: RID, point: Vector3, away: Vector3) -> bool:
	var ahead := hit_on(caster, body, point, away, true)
	if ahead and not ahead.normal:
		return true
	# A mesh has no inside, but round a point there the nearest faces look away on both sides.
	var behind := point + away.direction_to(point) * _LARGEST_PROP * caster.skin
	return _leaves_first(caster, body, point, away) and _leaves_first(caster, body, point, behind)


## The first hit on one body.
static func hit_on(
	caster: _Caster, body: RID, from: Vector3, to: Vector3, from_inside: bool
) -> Dictionary:
	var skipped: Array[RID] = []
	var hit := caster.hit(from, to, skipped, from_inside)
	while hit and hit.rid != body:
		skipped.append(hit.rid)
		hit = caster.hit(from, to, skipped, from_inside)
	return hit


static func _leaves_first(caster: _Caster, body: RID, point: Vector3, away: Vector3) -> bool:
	var entry := hit_on(caster, body, point, away, false)
	var short_of: Vector3 = entry.position.move_toward(point, caster.clearance) if entry else away
	return not hit_on(caster, body, short_of, point, false).is_empty()


static func _faces(caster: _Caster, from: Vector3, to: Vector3, others: Array[RID]) -> Array[float]:
	var distances: Array[float] = []
	var length := from.distance_to(to)
	var direction := from.direction_to(to)
	var done := 0.0
	while done < length and distances.size() < _MOST_FACES:
		var hit := caster.hit(from + direction * done, to, others, false)
		if hit.is_empty():
			break
		distances.append(from.distance_to(hit.position))
		done = maxf(done, distances[-1]) + caster.clearance
	return distances


static func _is_inside(caster: _Caster, at: Vector3, along: Vector3, others: Array[RID]) -> bool:
	var hit := caster.hit(at, at + along * caster.clearance, others, true)
	return not hit.is_empty() and not hit.normal
