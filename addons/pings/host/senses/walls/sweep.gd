@tool
extends RefCounted
## Finds the walls on the rays of one space.
##
## native/sweep.c answers the plain rays, and calls the methods after [method add] for what it must
## know of the scene. The other rays go to the survey, which takes many more queries. With no native
## library they all do.

# What a hit is to one end of a ray. Of the two ends' verdicts, the later in this list holds.
enum _Verdict { COUNTS, COUNTS_IF_FAR, IN_DOUBT, NOTHING }
# The columns of CastRays.
enum _Rays { START, END, SPACE, MASK, SOURCE, LISTENER, FROM_PORTAL }

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _NativeLibrary := preload("../../../bridge/native_library.gd")
const _SpanColumns := preload("span_columns.gd")
const _Surfaces := preload("surfaces.gd")
const _Survey := preload("survey.gd")

# Sources come and go, and each leaves a verdict behind.
const _MOST_VERDICTS := 1 << 14

var _caster: _Caster
var _known: _Known
var _columns: _SpanColumns
var _surfaces: _Surfaces
var _survey: _Survey
var _is_native := _NativeLibrary.has_loops()
# What sweep.c works with, in the order of its enum.
var _tools: Array

# Since the space was opened.
var _rays: Array
var _source_of: Callable
var _listener_of: Callable
var _listener_ends: Dictionary[int, _End] = {}
# The colliders that are one convex shape, or aren't. Nothing tells when a shape is changed.
var _is_convex: Dictionary[int, bool] = {}

# Of the ray in hand.
var _source: _Actor
var _is_portal: bool
var _start: _End


## It adds its rows to [param columns].
func _init(in_3d: bool, known: _Known, columns: _SpanColumns) -> void:
	_caster = _Caster.new(in_3d)
	_known = known
	_columns = columns
	_surfaces = _Surfaces.new(_caster, known)
	_survey = _Survey.new(_caster, known, columns)
	var no_bodies: Array[RID] = []
	_tools = [known.colliders, _is_convex, _surfaces.probes, _caster.nudge, _caster.up]
	_tools += [_caster.skin, _caster.clearance, _caster.margin, _Survey.REACH * _caster.skin]
	_tools += [_Surfaces.TIE * _caster.skin, _caster.new_query(), _caster.new_query(), no_bodies]


## Chooses the space, and takes the core's rays. [param source_of] takes an anchor's id and
## [param listener_of] an index, and each gives the object.
func open(
	world: Resource,
	mask: int,
	meets_areas: bool,
	rays: Array,
	source_of: Callable,
	listener_of: Callable
) -> void:
	_caster.open(world, mask, meets_areas)
	_rays = rays
	_source_of = source_of
	_listener_of = listener_of
	_listener_ends.clear()
	_is_convex.clear()
	_start = null


## Takes some of the rays from [param first] on, all in the same space. Returns the next.
func add(first: int) -> int:
	if not _is_native:
		key_of_source(first)
		survey(first)
		return first + 1
	return ClassDB.class_call_static(
		_NativeLibrary.CLASS,
		&"sweep",
		self,
		_caster.is_3d,
		_caster.space,
		_tools,
		_columns.all,
		_rays,
		first
	)


## Turns to a ray's source. Returns its key among the colliders' verdicts, which is below 0.
func key_of_source(ray: int) -> int:
	_source = _known.actor_of(_source_of.call(_rays[_Rays.SOURCE][ray]) as Node)
	_is_portal = _rays[_Rays.FROM_PORTAL][ray]
	return -2 * _source.number - int(_is_portal)


## Where a ray's start goes once it is off any surface, and the bodies that it passes.
func look_round(ray: int) -> Array:
	var start := _start_of(ray)
	return [start.open_side, start.passable]


func collider_of(id: int) -> _Collider:
	return _known.collider_of(id)


## For the source in hand, or else for the listener whose index is [param key].
func judge(key: int, wall: _Collider) -> _Verdict:
	var tie := (_source if key < 0 else _listener_at(key)).tie_to(wall)
	var verdict := _Verdict.COUNTS
	if tie == _Actor.Tie.OWN:
		verdict = _Verdict.NOTHING
	elif wall.transmission and wall.is_piece:
		verdict = _Verdict.IN_DOUBT
	elif tie == _Actor.Tie.RELATED or key < 0 and _is_portal and not wall.is_area:
		verdict = _Verdict.COUNTS_IF_FAR
	if wall.verdicts.size() == _MOST_VERDICTS:
		wall.verdicts.clear()
	wall.verdicts[key] = verdict
	return verdict


func note_convexity(id: int, wall: _Collider) -> bool:
	_is_convex[id] = wall.is_convex()
	return _is_convex[id]


func may_rest_on(ray: int, wall: _Collider) -> bool:
	return _listener_at(_rays[_Rays.LISTENER][ray]).may_rest_on(wall, _rays[_Rays.END][ray])


func start_again(ray: int) -> void:
	_columns.drop_last(ray)


func survey(ray: int) -> void:
	start_again(ray)
	var index: int = _rays[_Rays.LISTENER][ray]
	if not _listener_ends.has(index):
		_listener_ends[index] = _surfaces.end_at(_rays[_Rays.END][ray], _listener_at(index), false)
	_survey.add(ray, _start_of(ray), _listener_ends[index])


func _listener_at(index: int) -> _Actor:
	return _known.actor_of(_listener_of.call(index))


func _start_of(ray: int) -> _End:
	var place: Vector3 = _rays[_Rays.START][ray]
	if not (_start and _start.is_like(_source, place, _is_portal)):
		_start = _surfaces.end_at(place, _source, _is_portal)
	return _start
