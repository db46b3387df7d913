@tool
extends RefCounted
## Finds the walls on a batch of rays in one space. It keeps what it has learnt of colliders and
## actors, so it must not outlive the batch.

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _Enclosure := preload("enclosure.gd")
const _Findings := preload("findings.gd")
const _Spans := preload("spans.gd")
const _Surfaces := preload("surfaces.gd")

# In skins: how far a ray looks past a listener for a surface that it may be on.
const _OVERSHOOT := 4

var _caster: _Caster
var _findings: _Findings
var _transmissions: Dictionary[int, float]
var _colliders: Dictionary[RID, _Collider] = {}
var _listeners: Dictionary[Node, _Actor] = {}

# Of the ray in hand.
var _source: _Actor
var _listener: _Actor
var _from: Vector3
var _to: Vector3
var _seen: Array[RID]
var _walls: Array[_Collider]
var _points: PackedVector3Array


func _init(caster: _Caster, transmissions: Dictionary[int, float], findings: _Findings) -> void:
	_caster = caster
	_transmissions = transmissions
	_findings = findings


## Where the next rays start. [param source] is null if the ping has no node for one.
func start_at(source: Node, start: Vector3, is_portal: bool) -> void:
	if _source and _source.node == source and _source.place == start:
		if _source.is_at_portal == is_portal:
			return
	_source = _Actor.new(source, start)
	_source.is_at_portal = is_portal
	_find_open_side(_source)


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
		_find_open_side(_listener)
		_find_walls()
	for index in _walls.size():
		_report(ray, _walls[index], _points[index])


# Returns false if the listener may be on a surface, and that hasn't been looked into.
func _find_walls() -> bool:
	_walls.clear()
	_points.clear()
	_from = _source.open_side
	_to = _listener.open_side
	var margin := _caster.clearance / 2
	if _from.distance_to(_to) <= 4 * margin:
		return true
	# Short of the ends, which may lie on a wall that has no inside.
	var direction := _from.direction_to(_to)
	_from += direction * margin
	_to -= direction * margin
	var overshoot := 0.0 if _listener.has_looked else _OVERSHOOT * _caster.skin
	var end := _to + direction * overshoot
	_seen = _source.passable + _listener.passable
	# A one-sided mesh shows only to a ray that meets its front. 2D has none.
	for way in 2 if _caster.is_3d else 1:
		var hit := _first_wall(end if way else _from, _from if way else end, _seen, _listener)
		while hit:
			if overshoot and absf(hit.normal.dot(_to - hit.position)) <= overshoot:
				return false
			var wall := _colliders[hit.rid]
			if wall.transmission == 0.0 and not _may_hold_an_end(wall):
				_walls = [wall]
				_points = [hit.position]
				return true
			_walls.append(wall)
			_points.append(hit.position)
			_seen.append(hit.rid)
			hit = _first_wall(end if way else _from, _from if way else end, _seen, _listener)
	return true


func _report(ray: int, wall: _Collider, point: Vector3) -> void:
	var counts_once := wall.transmission == 0.0 or wall.is_convex and _is_whole(wall)
	if counts_once and not _may_hold_an_end(wall):
		var distance := _from.distance_to(point)
		_findings.add(ray, wall, Vector2(distance, distance), point, false)
		return
	var others: Array[RID] = _seen.duplicate()
	others.erase(wall.rid)
	var spans := _Spans.find(_caster, _from, _to, others)
	var first := INF
	var last := -INF
	for span in spans:
		first = minf(first, span.x)
		last = maxf(last, span.y)
	var holds_source := _holds(wall, _source, _from, _to)
	var holds_listener := _holds(wall, _listener, _to, _from)
	for span in spans:
		var is_own := holds_source and span.x == first or holds_listener and span.y == last
		_findings.add(ray, wall, span, _from.move_toward(_to, span.x), is_own)


func _is_whole(piece: _Collider) -> bool:
	for other in _walls:
		if other != piece and other.wall == piece.wall:
			return false
	return true


func _may_hold_an_end(wall: _Collider) -> bool:
	return _source.may_be_inside(wall) or _listener.may_be_inside(wall)


func _holds(wall: _Collider, actor: _Actor, point: Vector3, away: Vector3) -> bool:
	return actor.may_be_inside(wall) and _Enclosure.encloses(_caster, wall.rid, point, away)


func _find_open_side(actor: _Actor) -> void:
	if not actor.has_looked:
		actor.has_looked = true
		actor.open_side = _Surfaces.open_side(actor.place, _caster, _first_surface.bind(actor))


# It looks past the inside of smoke or of the actor's prop, at the floor that those stand on.
func _first_surface(from: Vector3, to: Vector3, actor: _Actor) -> Dictionary:
	var hit := _first_wall(from, to, actor.passable, actor, true)
	var passed: Array[RID] = []
	while hit and not hit.normal:
		var around := _colliders[hit.rid]
		if around.transmission == 0.0 and not actor.may_be_inside(around):
			break
		passed.append(hit.rid)
		var beyond := _first_wall(from, to, actor.passable + passed, actor, true)
		if beyond.is_empty() or beyond.normal.y < 0.0 and _caster.is_3d:
			break
		hit = beyond
	return hit


# Adds to `skipped` what is no wall to the actor, nor to the source unless the actor is `alone`.
func _first_wall(
	from: Vector3, to: Vector3, skipped: Array[RID], actor: _Actor, alone := false
) -> Dictionary:
	var hit := _caster.hit(from, to, skipped, true)
	while hit:
		var found: _Collider = _colliders.get(hit.rid)
		if not found:
			found = _Collider.new(hit, _transmissions)
			_colliders[hit.rid] = found
		if (
			found.transmission < 1.0
			and not actor.owns(found)
			and (alone or not _source.owns(found))
		):
			break
		skipped.append(hit.rid)
		hit = _caster.hit(from, to, skipped, true)
	return hit
