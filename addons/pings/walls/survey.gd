@tool
extends RefCounted
## Gathers the walls on one batch of rays, as the rows of the core's WallSpans. It keeps what it has
## learnt of colliders and ends, so it must not outlive the batch.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _Enclosure := preload("enclosure.gd")
const _Spans := preload("spans.gd")
const _Surfaces := preload("surfaces.gd")


class _End:
	var actor: _Actor
	var point: Vector3
	## The bodies round it that are no walls to it, which later rays needn't find again.
	var skipped: Array[RID] = []


var columns := {
	ray = PackedInt32Array(),
	wall = PackedInt64Array(),
	enters = PackedFloat64Array(),
	leaves = PackedFloat64Array(),
	transmission = PackedFloat64Array(),
	is_own = PackedByteArray(),
	name = PackedStringArray(),
	point = PackedVector3Array(),
}

var _transmissions: Dictionary[int, float]
var _colliders: Dictionary[RID, _Collider] = {}
var _ends: Dictionary[Array, _End] = {}
var _caster: _Caster


func _init(transmissions: Dictionary[int, float]) -> void:
	_transmissions = transmissions


## [param source] is null if the ping has no node for one.
func add(
	ray: int, caster: _Caster, source: Node, start: Vector3, listener: Node, end: Vector3
) -> void:
	_caster = caster
	var near := _end_at(source, start)
	var far := _end_at(listener, end)
	if near.point.distance_to(far.point) <= 2 * caster.clearance:
		return
	# Short of both ends, which may lie on a wall that has no inside.
	var from := near.point.move_toward(far.point, caster.clearance / 2)
	var to := far.point.move_toward(near.point, caster.clearance / 2)
	var actors: Array[_Actor] = [near.actor, far.actor]
	var seen := near.skipped + far.skipped
	var walls: Dictionary[_Collider, Vector3] = {}
	# A one-sided mesh shows only to a ray that meets its front. 2D has none.
	for is_back: bool in [false, true] if caster.is_3d else [false]:
		while true:
			var hit := _first_wall(to if is_back else from, from if is_back else to, seen, actors)
			if hit.is_empty():
				break
			var wall := _colliders[hit.rid]
			if wall.transmission == 0.0 and not _may_enclose(wall, near, far):
				var distance := from.distance_to(hit.position)
				_add_row(ray, wall, Vector2(distance, distance), hit.position, false)
				return
			walls[wall] = hit.position
			seen.append(hit.rid)
	for wall in walls:
		if wall.is_convex and not _may_enclose(wall, near, far) and _is_alone(wall, walls):
			_add_row(ray, wall, Vector2.ONE * from.distance_to(walls[wall]), walls[wall], false)
		else:
			_add_spans(ray, wall, from, to, near, far, seen)


func _add_spans(
	ray: int, wall: _Collider, from: Vector3, to: Vector3, near: _End, far: _End, seen: Array[RID]
) -> void:
	var others: Array[RID] = seen.duplicate()
	others.erase(wall.rid)
	var spans := _Spans.find(_caster, from, to, others)
	var first := INF
	var last := -INF
	for span in spans:
		first = minf(first, span.x)
		last = maxf(last, span.y)
	var holds_near := _encloses(wall, near, from, to)
	var holds_far := _encloses(wall, far, to, from)
	for span in spans:
		var is_own := holds_near and span.x == first or holds_far and span.y == last
		_add_row(ray, wall, span, from.move_toward(to, span.x), is_own)


func _encloses(wall: _Collider, end: _End, point: Vector3, away: Vector3) -> bool:
	return (
		end.actor.may_be_inside(wall.node) and _Enclosure.encloses(_caster, wall.rid, point, away)
	)


func _add_row(ray: int, wall: _Collider, span: Vector2, point: Vector3, is_own: bool) -> void:
	columns.ray.append(ray)
	columns.wall.append(wall.wall)
	columns.enters.append(span.x)
	columns.leaves.append(span.y)
	columns.transmission.append(wall.transmission)
	columns.is_own.append(int(is_own))
	columns.name.append(wall.name)
	columns.point.append(point)


func _end_at(node: Node, point: Vector3) -> _End:
	var key := [node, point, _caster]
	if not _ends.has(key):
		var end := _End.new()
		end.actor = _Actor.new(node, point)
		end.point = _Surfaces.open_side(point, _caster, _first_surface.bind(end))
		_ends[key] = end
	return _ends[key]


# Adds to `skipped` what it finds to be no wall.
func _first_wall(
	from: Vector3, to: Vector3, skipped: Array[RID], actors: Array[_Actor]
) -> Dictionary:
	var hit := _caster.hit(from, to, skipped, true)
	while hit:
		if not _colliders.has(hit.rid):
			_colliders[hit.rid] = _Collider.new(hit, _transmissions)
		var found := _colliders[hit.rid]
		if (
			found.transmission < 1.0
			and not (actors[0].owns(found.node) or actors[-1].owns(found.node))
		):
			break
		skipped.append(hit.rid)
		hit = _caster.hit(from, to, skipped, true)
	return hit


# It looks past the inside of smoke or of the actor's prop, at the floor that those stand on.
func _first_surface(from: Vector3, to: Vector3, end: _End) -> Dictionary:
	var hit := _first_wall(from, to, end.skipped, [end.actor])
	var passed: Array[RID] = []
	while hit and not hit.normal:
		var around := _colliders[hit.rid]
		if around.transmission == 0.0 and not end.actor.may_be_inside(around.node):
			break
		passed.append(hit.rid)
		var beyond := _first_wall(from, to, end.skipped + passed, [end.actor])
		if beyond.is_empty() or beyond.normal.y < 0.0 and _caster.is_3d:
			break
		hit = beyond
	return hit


static func _may_enclose(wall: _Collider, near: _End, far: _End) -> bool:
	return near.actor.may_be_inside(wall.node) or far.actor.may_be_inside(wall.node)


static func _is_alone(piece: _Collider, walls: Dictionary[_Collider, Vector3]) -> bool:
	for other in walls:
		if other != piece and other.wall == piece.wall:
			return false
	return true
