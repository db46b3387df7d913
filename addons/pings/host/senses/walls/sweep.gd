@tool
extends RefCounted
## Finds the walls on all the rays from one point.
##
## Most rays meet only walls that count once, away from both ends, and a hit tells all about those.
## At any other the ray is in doubt, and goes to the survey, which takes many more queries.

# What a hit is to a ray. A wall that may be an end's own counts only if it is far from both.
enum Verdict { NOTHING, COUNTS, COUNTS_IF_FAR, IN_DOUBT }

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _SpanColumns := preload("span_columns.gd")
const _Surfaces := preload("surfaces.gd")
const _Survey := preload("survey.gd")

const _MOST_VERDICTS := 1 << 16
const _NONE: Array[RID] = []

var _caster: _Caster
var _known: _Known
var _columns: _SpanColumns
var _surfaces: _Surfaces
var _survey: _Survey
# How far a ray looks past a listener, for a surface that they may be on.
var _reach: float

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
var _doubted: Array[int] = []


## It adds its rows to [param columns].
func _init(in_3d: bool, known: _Known, columns: _SpanColumns) -> void:
	_caster = _Caster.new(in_3d)
	_known = known
	_columns = columns
	_surfaces = _Surfaces.new(_caster, known)
	_survey = _Survey.new(_caster, known, columns)
	_reach = _Survey.REACH * _caster.skin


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
	var start := place + _caster.nudge
	var passable := _NONE
	var end: _End
	if not _surfaces.is_clear(place):
		end = _End.new(_source, place, is_portal)
		_surfaces.look_round(end)
		start = end.open_side + _caster.nudge
		passable = end.passable
		# A ray from one point of a floor to another may slip under a wall and meet nothing.
		for ray in range(first, last if end.open_side.y != place.y else first):
			if absf(_places[ray].y - place.y) <= _caster.skin:
				_doubted.append(ray)
	_caster.sweep(start, _places.slice(first, last), _reach, passable, _known.solid)
	if _caster.hit_rays:
		_count_hits(first, start, passable)
	if _doubted:
		end = end if end else _End.new(_source, place, is_portal)
		for ray in _doubted:
			_survey.add(ray, end, _end_of(ray))
		_doubted.clear()


# A call costs as much as all that is done here for a plain hit, so it makes as few as it can.
func _count_hits(first: int, start: Vector3, passable: Array[RID]) -> void:
	var rays := _caster.hit_rays
	var ids := _caster.hit_colliders
	var points := _caster.hit_points
	var normals := _caster.hit_normals
	var nudge := _caster.nudge
	var touch := _caster.skin + _caster.margin
	var colliders := _known.colliders
	var verdicts := _source.portal_verdicts if _is_portal else _source.verdicts
	var ended := -1
	for row in rays.size():
		var ray := first + rays[row]
		if ray == ended or ray in _doubted:
			continue
		var id := ids[row]
		var wall := colliders[id] if colliders.has(id) else _known.collider_of(id)
		var key := wall.key + _listeners[ray]
		if not verdicts.has(key):
			if verdicts.size() == _MOST_VERDICTS:
				verdicts.clear()
			verdicts[key] = _judge(wall, _known.actor_of(_listener_of.call(_listeners[ray])))
		var verdict := verdicts[key]
		if verdict == Verdict.NOTHING:
			continue
		var is_solid: bool = wall.transmission == 0.0
		var end := _places[ray] + nudge
		var distance := start.distance_to(points[row])
		var is_sure := (
			verdict != Verdict.IN_DOUBT
			and distance < start.distance_to(end)
			and absf(normals[row].dot(end - points[row])) > touch
		)
		if is_sure and not (is_solid and verdict == Verdict.COUNTS):
			if not _is_convex.has(id):
				_is_convex[id] = wall.is_convex()
			is_sure = _is_convex[id]
		if is_sure and verdict == Verdict.COUNTS_IF_FAR:
			var near := end.move_toward(start, _reach)
			is_sure = distance > _reach and not _caster.hit(near, end, passable, true)
		if is_sure:
			_columns.add(ray, wall, distance, distance, points[row] - nudge, false)
		else:
			_columns.drop_last(ray)
			_doubted.append(ray)
		if is_solid:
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


func _end_of(ray: int) -> _End:
	var index := _listeners[ray]
	if not _listener_ends.has(index):
		var end := _End.new(_known.actor_of(_listener_of.call(index)), _places[ray], false)
		if not _surfaces.is_clear(end.place):
			_surfaces.look_round(end)
		_listener_ends[index] = end
	return _listener_ends[index]
