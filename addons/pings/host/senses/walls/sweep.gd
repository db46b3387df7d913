@tool
extends RefCounted
## Finds the walls on all the rays from one point.
##
## Most rays meet only walls that count once, away from both ends, and a hit tells all about those.
## At any other the ray is in doubt, and goes to the survey, which takes many more queries.

# What a hit is to a ray. A wall that may be an end's own counts only if it is far from both.
enum Verdict { UNKNOWN, NOTHING, COUNTS, COUNTS_IF_FAR, IN_DOUBT }

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _SpanColumns := preload("span_columns.gd")
const _Surfaces := preload("surfaces.gd")
const _Survey := preload("survey.gd")

const _MOST_VERDICTS := 1 << 16

var _caster: _Caster
var _known: _Known
var _columns: _SpanColumns
var _surfaces: _Surfaces
var _survey: _Survey
# How far a ray looks past a listener, for a surface that they may be on.
var _reach: float
var _nudge: Vector3

# Since the space was opened.
var _places: PackedVector3Array
var _listeners: PackedInt32Array
var _listener_of: Callable
var _listener_ends: Dictionary[int, _End] = {}
# The colliders that are one convex shape, or aren't. Nothing tells when a shape is changed.
var _is_convex: Dictionary[int, bool] = {}

# Of the point in hand.
var _source: _Actor
var _is_portal: bool
var _start: Vector3
var _passable: Array[RID] = []
var _doubted: Array[int] = []


## It adds its rows to [param columns].
func _init(in_3d: bool, known: _Known, columns: _SpanColumns) -> void:
	_caster = _Caster.new(in_3d)
	_known = known
	_columns = columns
	_surfaces = _Surfaces.new(_caster, known)
	_survey = _Survey.new(_caster, known, columns)
	_reach = _Survey.REACH * _caster.skin
	_nudge = _caster.nudge


## Chooses the space, and takes the core's rays. [param listener_of] gives an index's node.
func open(
	world: Resource, mask: int, meets_areas: bool, rays: Dictionary, listener_of: Callable
) -> void:
	_caster.open(world, mask, meets_areas)
	_places = rays.end
	_listeners = rays.listener
	_listener_of = listener_of
	_listener_ends.clear()
	_is_convex.clear()


## The rays from [param first] up to [param last]. [param source] is null if the ping has no node.
func add(first: int, last: int, source: Node, place: Vector3, is_portal: bool) -> void:
	_source = _known.actor_of(source)
	_is_portal = is_portal
	_start = place + _nudge
	_passable.clear()
	var end: _End
	if not _surfaces.is_clear(place):
		end = _surfaces.look_round(_source, place, is_portal)
		_start = end.open_side + _nudge
		_passable.assign(end.passable)
	var places := _places.slice(first, last)
	if end and end.open_side.y != place.y:
		# A ray from one point of a floor to another may slip under a wall and meet nothing.
		for ray in range(first, last):
			if absf(_places[ray].y - place.y) <= _caster.skin:
				_doubted.append(ray)
	_count(first, _caster.sweep(_start, places, _reach, _passable, _known.solid))
	if _doubted:
		end = end if end else _surfaces.look_round(_source, place, is_portal)
		for ray in _doubted:
			_survey.add(ray, end, _end_of(ray))
		_doubted.clear()


# A call costs more than all that is done here for a plain hit, so it makes as few as it can.
func _count(first: int, hits: Array) -> void:
	var colliders := _known.colliders
	var verdicts := _source.portal_verdicts if _is_portal else _source.verdicts
	var ended := -1
	for index in range(0, hits.size(), 2):
		var ray: int = first + hits[index]
		if ray == ended or ray in _doubted:
			continue
		var hit: Dictionary = hits[index + 1]
		var id: int = hit["collider_id"]
		var wall := colliders[id] if colliders.has(id) else _known.collider_of(hit)
		var key := wall.key + _listeners[ray]
		if not verdicts.has(key):
			if verdicts.size() == _MOST_VERDICTS:
				verdicts.clear()
			verdicts[key] = _judge(wall, _known.actor_of(_listener_of.call(_listeners[ray])))
		var verdict := verdicts[key]
		if verdict == Verdict.NOTHING:
			continue
		var point: Vector3 = hit["position"]
		var normal: Vector3 = hit["normal"]
		var end := _places[ray] + _nudge
		var is_opaque := wall.transmission == 0.0
		var is_sure := verdict != Verdict.IN_DOUBT and absf(normal.dot(end - point)) > _reach
		if is_sure and not (is_opaque and verdict == Verdict.COUNTS):
			if not _is_convex.has(id):
				_is_convex[id] = wall.has_shapes and _caster.is_convex(hit.rid, wall.is_area)
			is_sure = _is_convex[id] and (verdict == Verdict.COUNTS or _is_far(point, end))
		if is_sure:
			var distance := _start.distance_to(point)
			_columns.add(ray, wall, distance, distance, point - _nudge, false)
		else:
			_columns.drop_last(ray)
			_doubted.append(ray)
		if is_opaque:
			ended = ray


func _judge(wall: _Collider, listener: _Actor) -> Verdict:
	var tie := maxi(_source.tie_to(wall), listener.tie_to(wall))
	if wall.transmission == 1.0 or tie == _Actor.Tie.OWN:
		# The caster has stopped at a solid one.
		return Verdict.NOTHING if wall.transmission else Verdict.IN_DOUBT
	if wall.transmission and wall.is_piece:
		return Verdict.IN_DOUBT
	var may_be_own := tie == _Actor.Tie.RELATED or _is_portal and not wall.is_area
	return Verdict.COUNTS_IF_FAR if may_be_own else Verdict.COUNTS


# Whether a convex wall that the ray enters at `point` is out of reach of both its ends.
func _is_far(point: Vector3, end: Vector3) -> bool:
	if _start.distance_to(point) <= _reach:
		return false
	return _caster.hit(end.move_toward(_start, _reach), end, _passable, true).is_empty()


func _end_of(ray: int) -> _End:
	var index := _listeners[ray]
	if not _listener_ends.has(index):
		var actor := _known.actor_of(_listener_of.call(index))
		_listener_ends[index] = _surfaces.look_round(actor, _places[ray], false)
	return _listener_ends[index]
