@tool
extends RefCounted
## Finds the walls on the rays of one space.
##
## native/sweep.c answers the plain rays, and calls the methods after [method add] for what it must
## know of the scene. The other rays go to the survey, which takes many more queries. With no native
## library they all do.

# What a hit is to one end of a ray. Of the two ends' verdicts, the later in this list holds.
enum _Verdict { COUNTS, COUNTS_IF_SOLID, COUNTS_IF_FAR, IN_DOUBT, NOTHING }
# The columns of CastRays.
enum _Rays { START, END, SPACE, MASK, SOURCE, LISTENER, FROM_PORTAL, SENSE, LIGHT }

const _Actor := preload("actor.gd")
const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _Constants := preload("../../../protocol/constants.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _NativeLibrary := preload("../../../bridge/native_library.gd")
const _Seats := preload("seats.gd")
const _SpanColumns := preload("span_columns.gd")
const _Surfaces := preload("surfaces.gd")
const _Survey := preload("survey.gd")

# Sources come and go, and each leaves a verdict behind.
const _MOST_VERDICTS := 1 << 14
# The key of a ray's far end is its listener's index, or this for none, or above it a lamp's id.
const _NOBODY := _Constants.INDEX_MASK

var _caster: _Caster
var _known: _Known
var _columns: _SpanColumns
var _surfaces: _Surfaces
var _survey: _Survey
var _seats: _Seats
var _is_native := _NativeLibrary.has_loops()
# What sweep.c works with, in the order of its enum.
var _tools: Array
# The bodies that sweep.c has found to be no walls to anyone, and the query that skips them.
var _crowd: Array[RID] = []
var _past_crowd: RefCounted
var _no_bodies: Array[RID] = []
var _known_version := -1

# Since the space was opened.
var _rays: Array
var _source_of: Callable
var _listener_of: Callable
var _lamp_of: Callable
var _starts: Dictionary[Vector3, _End] = {}
var _far_ends: Dictionary[int, _End] = {}
# What [method seat_of] has given, by key.
var _seats_given: Dictionary[int, Array] = {}
# The colliders that are one convex shape, or aren't. Nothing tells when a shape is changed.
var _is_convex: Dictionary[int, bool] = {}
var _boxes: Dictionary[int, PackedVector3Array] = {}

# Of the ray in hand.
var _source: _Actor
var _is_portal: bool


## It adds its rows to [param columns]. [param lamp_of] takes a lamp's id, and gives its node.
func _init(in_3d: bool, known: _Known, columns: _SpanColumns, lamp_of: Callable) -> void:
	_lamp_of = lamp_of
	_caster = _Caster.new(in_3d)
	_known = known
	_columns = columns
	_surfaces = _Surfaces.new(_caster, known)
	_survey = _Survey.new(_caster, known, columns)
	_seats = _Seats.new(_caster, known, _surfaces)
	_past_crowd = _caster.new_query()
	_tools = [known.colliders, _is_convex, _surfaces.probes, _caster.nudge, _caster.up]
	_tools += [_caster.skin, _caster.clearance, _caster.margin, _Survey.REACH * _caster.skin]
	_tools += [_Surfaces.TIE * _caster.skin, _caster.new_query(), _caster.new_query(), _past_crowd]
	_tools += [_crowd, _no_bodies, _seats_given, _boxes]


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
	_starts.clear()
	_far_ends.clear()
	_seats_given.clear()
	_is_convex.clear()
	_boxes.clear()
	if _known.version != _known_version or _crowd.size() > _MOST_VERDICTS:
		_known_version = _known.version
		_seats.forget()
		_crowd.clear()
		_past_crowd.exclude = _crowd


## Takes all the rays from [param first] on that have its space, mask and sense. Returns the first
## of the others.
func add(first: int) -> int:
	if not _is_native:
		return _survey_all(first)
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
	return [start.open_side, start.passable if start.has_own_body else _no_bodies]


## Where a ray's lamp shines from, its fixture, and that one's reach.
func seat_of(key: int, ray: int) -> Array:
	var end := _far_end_of(ray)
	_seats_given[key] = [end.open_side, end.fixture, end.fixture_reach]
	return _seats_given[key]


func is_solid_at(point: Vector3, wall: _Collider) -> bool:
	return wall.is_solid_at(point)


func collider_of(id: int) -> _Collider:
	return _known.collider_of(id)


## For the source in hand, or else for the far end that has this key.
func judge(key: int, wall: _Collider) -> _Verdict:
	var actor := _source if key < 0 else _actor_at(key)
	var verdict := _Verdict.COUNTS_IF_SOLID if wall.tiles else _Verdict.COUNTS
	if actor.tie_to(wall) == _Actor.Tie.OWN:
		verdict = _Verdict.NOTHING
	elif wall.transmission and wall.is_piece:
		verdict = _Verdict.IN_DOUBT
	elif actor.may_be_inside(wall) or key < 0 and _is_portal and not wall.is_area:
		verdict = _Verdict.COUNTS_IF_FAR
	if wall.verdicts.size() == _MOST_VERDICTS:
		wall.verdicts.clear()
	wall.verdicts[key] = verdict
	return verdict


func note_convexity(id: int, wall: _Collider) -> bool:
	_is_convex[id] = wall.is_convex()
	return _is_convex[id]


func box_of(id: int, wall: _Collider) -> PackedVector3Array:
	_boxes[id] = wall.box()
	return _boxes[id]


func may_rest_on(ray: int, wall: _Collider) -> bool:
	return _actor_at(_key_of_end(ray)).may_rest_on(wall, _rays[_Rays.END][ray])


func start_again(ray: int) -> void:
	_columns.drop_last(ray)


func survey(ray: int) -> void:
	start_again(ray)
	_survey.add(ray, _start_of(ray), _far_end_of(ray))


func _survey_all(first: int) -> int:
	var spaces: PackedInt64Array = _rays[_Rays.SPACE]
	var masks: PackedInt64Array = _rays[_Rays.MASK]
	var senses: PackedInt32Array = _rays[_Rays.SENSE]
	var first_of_others := spaces.size()
	for ray in range(first, spaces.size()):
		if (
			spaces[ray] == spaces[first]
			and masks[ray] == masks[first]
			and senses[ray] == senses[first]
		):
			key_of_source(ray)
			survey(ray)
		else:
			first_of_others = mini(first_of_others, ray)
	return first_of_others


func _key_of_end(ray: int) -> int:
	var lamp: int = _rays[_Rays.LIGHT][ray]
	return lamp if lamp else _rays[_Rays.LISTENER][ray] & _NOBODY


func _actor_at(key: int) -> _Actor:
	if key == _NOBODY:
		return _known.actor_of(null)
	return _known.actor_of((_listener_of if key < _NOBODY else _lamp_of).call(key))


func _start_of(ray: int) -> _End:
	var place: Vector3 = _rays[_Rays.START][ray]
	if not (_starts.has(place) and _starts[place].is_like(_source, place, _is_portal)):
		_starts[place] = _surfaces.end_at(place, _source, _is_portal)
	return _starts[place]


func _far_end_of(ray: int) -> _End:
	var key := _key_of_end(ray)
	var place: Vector3 = _rays[_Rays.END][ray]
	if not (_far_ends.has(key) and _far_ends[key].place == place):
		if key > _NOBODY:
			_far_ends[key] = _seats.end_of(key, _rays[_Rays.MASK][ray], place, _actor_at(key))
		else:
			_far_ends[key] = _surfaces.end_at(place, _actor_at(key), false)
	return _far_ends[key]
