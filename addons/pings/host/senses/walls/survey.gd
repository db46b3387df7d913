@tool
extends RefCounted
## Finds the walls on a batch of rays in one space. It keeps what it has learnt of colliders and
## actors, so it must not outlive the batch.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _Spans := preload("spans.gd")
const _Surfaces := preload("surfaces.gd")

# In skins: how far a ray looks past a listener for a surface that it may be on.
const _OVERSHOOT := 4

var _caster: _Caster
var _spans: Dictionary
var _transmissions: Dictionary[int, float]
var _colliders: Dictionary[RID, _Collider] = {}
var _listeners: Dictionary[Node, _Actor] = {}

# Of the ray in hand.
var _source: _Actor
var _listener: _Actor
var _from: Vector3
var _to: Vector3
var _seen: Array[RID]
# Each with the point where it is hit.
var _walls: Dictionary[_Collider, Vector3]


## It adds its rows to [param spans].
func _init(caster: _Caster, transmissions: Dictionary[int, float], spans: Dictionary) -> void:
	_caster = caster
	_transmissions = transmissions
	_spans = spans


## The columns of the core's WallSpans, with no rows.
static func no_spans() -> Dictionary:
	return {
		ray = PackedInt32Array(),
		wall = PackedInt64Array(),
		enters = PackedFloat64Array(),
		leaves = PackedFloat64Array(),
		transmission = PackedFloat64Array(),
		is_own = PackedByteArray(),
		name = PackedStringArray(),
		point = PackedVector3Array(),
	}


## Where the next rays start. [param source] is null if the ping has no node for one.
func start_at(source: Node, start: Vector3, is_portal: bool) -> void:
	if _source and _source.node == source and _source.place == start:
		if _source.is_at_portal == is_portal:
			return
	_source = _Actor.new(source, start)
	_source.is_at_portal = is_portal
	_look_round(_source)


func add(ray: int, listener: Node, end: Vector3) -> void:
	var start := _source.place
	_listener = _listeners.get(listener)
	if not _listener:
		_listener = _Actor.new(listener, end)
		_listeners[listener] = _listener
	# Looking round a listener takes more rays than all the rest, so it waits for a sign of need.
	# But a ray from one point of a floor to another may slip under a wall and meet nothing.
	var is_along_a_floor := _source.open_side.y != start.y and absf(end.y - start.y) <= _caster.skin
	if is_along_a_floor or not _find_walls():
		_look_round(_listener)
		_find_walls()
	for wall in _walls:
		_report(ray, wall, _walls[wall])


# Returns false if the listener may be on a surface, and that hasn't been looked into.
func _find_walls() -> bool:
	_walls.clear()
	_from = _source.open_side + _caster.nudge
	_to = _listener.open_side + _caster.nudge
	var margin := _caster.clearance / 2
	if _from.distance_to(_to) <= 4 * margin:
		return true
	# Short of the ends, which may lie on a wall that has no inside.
	var direction := _from.direction_to(_to)
	_from += direction * margin
	_to -= direction * margin
	var overshoot := 0.0 if _listener.has_looked else _OVERSHOOT * _caster.skin
	var ends: Array[Vector3] = [_from, _to + direction * overshoot]
	_seen = _source.passable + _listener.passable
	# A one-sided mesh shows only to a ray that meets its front. 2D has none.
	for way in 2 if _caster.is_3d else 1:
		var hit := _first_wall(ends[way], ends[1 - way], _seen, _source, _listener)
		while hit:
			var wall := _colliders[hit.rid]
			if overshoot:
				var is_near: bool = absf(hit.normal.dot(_to - hit.position)) <= overshoot
				if is_near or _listener.may_be_inside(wall):
					return false
			if wall.transmission == 0.0 and not _may_hold_an_end(wall):
				_walls = {wall: hit.position}
				return true
			_walls[wall] = hit.position
			_seen.append(hit.rid)
			hit = _first_wall(ends[way], ends[1 - way], _seen, _source, _listener)
	return true


# The first hit, from inside too, on what is a wall to both. Adds the rest to `skipped`.
func _first_wall(
	from: Vector3, to: Vector3, skipped: Array[RID], one: _Actor, other: _Actor
) -> Dictionary:
	var hit := _caster.hit(from, to, skipped, true)
	while hit:
		var found: _Collider = _colliders.get(hit.rid)
		if not found:
			found = _Collider.new(hit, _transmissions)
			_colliders[hit.rid] = found
		if found.transmission < 1.0 and not one.owns(found) and not other.owns(found):
			break
		skipped.append(hit.rid)
		hit = _caster.hit(from, to, skipped, true)
	return hit


# Finds the open side of an actor's end, once.
func _look_round(actor: _Actor) -> void:
	if not actor.has_looked:
		actor.has_looked = true
		actor.open_side = _Surfaces.open_side(actor.place, _caster, _first_surface.bind(actor))


# It looks past smoke and the actor's own prop, at the floor that those stand on.
func _first_surface(from: Vector3, to: Vector3, actor: _Actor) -> Dictionary:
	var hit := _first_wall(from, to, actor.passable, actor, actor)
	var passed: Array[RID] = []
	while hit:
		var met := _colliders[hit.rid]
		if hit.normal:
			if _caster.is_floor(hit.normal) or not actor.may_rest_on(met):
				break
			actor.touched.append(hit.rid)
		elif met.transmission == 0.0 and not actor.may_be_inside(met):
			break
		passed.append(hit.rid)
		hit = _first_wall(from, to, actor.passable + passed, actor, actor)
		if hit.is_empty() or _caster.is_floor(-hit.normal):
			return {normal = Vector3.ZERO}
	return hit


func _report(ray: int, wall: _Collider, point: Vector3) -> void:
	var counts_once := wall.transmission == 0.0 or wall.is_convex and _is_whole(wall)
	if counts_once and not _may_hold_an_end(wall):
		var distance := _from.distance_to(point)
		_add_span(ray, wall, Vector2(distance, distance), point, false)
		return
	var others: Array[RID] = _seen.duplicate()
	others.erase(wall.rid)
	var spans := _Spans.find(_caster, _from, _to, others)
	var first := INF
	var last := -INF
	for span in spans:
		first = minf(first, span.x)
		last = maxf(last, span.y)
	var holds_source := _holds(wall, _source, _from, _to, first)
	var holds_listener := _holds(wall, _listener, _to, _from, _from.distance_to(_to) - last)
	for span in spans:
		var is_own := holds_source and span.x == first or holds_listener and span.y == last
		_add_span(ray, wall, span, _from.move_toward(_to, span.x), is_own)


func _add_span(ray: int, wall: _Collider, span: Vector2, point: Vector3, is_own: bool) -> void:
	_spans.ray.append(ray)
	_spans.wall.append(wall.wall)
	_spans.enters.append(span.x)
	_spans.leaves.append(span.y)
	_spans.transmission.append(wall.transmission)
	_spans.is_own.append(int(is_own))
	_spans.name.append(wall.name)
	_spans.point.append(point - _caster.nudge)


func _is_whole(piece: _Collider) -> bool:
	for other in _walls:
		if other != piece and other.wall == piece.wall:
			return false
	return true


func _may_hold_an_end(wall: _Collider) -> bool:
	return _source.may_be_inside(wall) or _listener.may_be_inside(wall)


# Whether a wall is an actor's own at their end, from which its first span lies `distance` away.
func _holds(wall: _Collider, actor: _Actor, point: Vector3, away: Vector3, distance: float) -> bool:
	if wall.rid in actor.touched and distance <= _OVERSHOOT * _caster.skin:
		return true
	return actor.may_be_inside(wall) and _Spans.encloses(_caster, wall.rid, point, away)
