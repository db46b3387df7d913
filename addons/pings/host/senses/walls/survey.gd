@tool
extends RefCounted
## Finds the walls on one ray, whatever they are and wherever its ends lie.

const _Caster := preload("caster.gd")
const _Collider := preload("collider.gd")
const _End := preload("end.gd")
const _Known := preload("known.gd")
const _SpanColumns := preload("span_columns.gd")
const _Spans := preload("spans.gd")

## In skins: a wall that ends further than this from an end of the ray isn't touched by it.
const REACH := 4

var _caster: _Caster
var _known: _Known
var _columns: _SpanColumns

# Of the ray in hand.
var _ray: int
var _source: _End
var _listener: _End
var _from: Vector3
var _to: Vector3
var _seen: Array[RID]
# By the bodies that are hit.
var _walls: Dictionary[RID, _Collider] = {}
var _points: Dictionary[RID, Vector3] = {}


## It adds its rows to [param columns].
func _init(caster: _Caster, known: _Known, columns: _SpanColumns) -> void:
	_caster = caster
	_known = known
	_columns = columns


func add(ray: int, source: _End, listener: _End) -> void:
	_ray = ray
	_source = source
	_listener = listener
	_from = source.open_side + _caster.nudge
	_to = listener.open_side + _caster.nudge
	if _from.distance_to(_to) <= 4 * _caster.margin:
		return
	var inwards := _from.direction_to(_to) * _caster.margin
	_from += inwards
	_to -= inwards
	if listener.fixture and not _stop_at_fixture():
		return
	_find_walls()
	for body in _walls:
		_report(body, _walls[body])


# Returns whether any of the ray is left.
func _stop_at_fixture() -> bool:
	var near := _to.move_toward(_from, minf(_listener.fixture_reach, _from.distance_to(_to)))
	var hit := _Spans.hit_on(_caster, _listener.fixture, near, _to, true)
	if hit and hit.normal:
		_to = hit.position.move_toward(_from, _caster.clearance)
	elif hit and near.is_equal_approx(_from):
		return false
	return _from.distance_to(_to) > _caster.margin


func _find_walls() -> void:
	_walls.clear()
	_points.clear()
	_seen = _source.passable + _listener.passable
	var hit := _caster.hit_either_way(_from, _to, _seen)
	while hit:
		var wall := _known.collider_of(hit.collider_id)
		var body: RID = hit.rid
		if _source.is_walled_by(wall) and _listener.is_walled_by(wall):
			_points[body] = hit.position
			if _is_solid(wall, hit.position) and not _may_hold_an_end(wall):
				_walls = {body: wall}
				return
			_walls[body] = wall
		_seen.append(body)
		hit = _caster.hit_either_way(_from, _to, _seen)


func _report(body: RID, wall: _Collider) -> void:
	var counts_once := _is_solid(wall, _points[body]) or wall.is_convex() and _is_whole(body, wall)
	if counts_once and not _may_hold_an_end(wall):
		var span := Vector2.ONE * _from.distance_to(_points[body])
		_columns.add(_ray, wall, wall.transmission, span, _points[body] - _caster.nudge, false)
		return
	var others: Array[RID] = _seen.duplicate()
	others.erase(body)
	var spans := _Spans.find(_caster, _from, _to, others)
	var first := INF
	var last := -INF
	for span in spans:
		first = minf(first, span.x)
		last = maxf(last, span.y)
	var holds_source := _holds(body, _source, _from, _to, first)
	var holds_listener := _holds(body, _listener, _to, _from, _from.distance_to(_to) - last)
	for span in spans:
		# A lone face adds nothing to a tile's inside, and may lie in the cell beside it.
		if wall.tiles and span.x == span.y and spans.size() > 1:
			continue
		for piece in _pieces_of(wall, span):
			var part := Vector2(piece[0], piece[1])
			var is_own := holds_source and part.x == first or holds_listener and part.y == last
			if piece[2] < 1.0:
				_columns.add(_ray, wall, piece[2], part, _at(part.x) - _caster.nudge, is_own)


# Where each stretch of one share enters and leaves, and that share.
func _pieces_of(wall: _Collider, span: Vector2) -> Array[PackedFloat64Array]:
	if not wall.tiles:
		return [[span.x, span.y, wall.transmission]]
	# A span ends a little beyond its face, and a face may lie on the border of the next cell.
	var start := minf(span.x + _caster.clearance, (span.x + span.y) / 2)
	var end := maxf(span.y - 2 * _caster.clearance, start)
	var pieces: Array[PackedFloat64Array] = []
	for cut in wall.tiles.pieces(_at(start), _at(end), _caster.clearance):
		if pieces:
			pieces[-1][1] = start + cut[0]
		pieces.append([start + cut[0] if pieces else span.x, span.y, cut[1]])
	return pieces


func _is_solid(wall: _Collider, hit_point: Vector3) -> bool:
	return wall.is_solid_at(hit_point.move_toward(_to, _caster.clearance))


func _at(distance: float) -> Vector3:
	return _from.move_toward(_to, distance)


func _is_whole(body: RID, piece: _Collider) -> bool:
	for other in _walls:
		if other != body and _walls[other].wall == piece.wall:
			return false
	return true


func _may_hold_an_end(wall: _Collider) -> bool:
	for end: _End in [_source, _listener]:
		# Only a mesh can be round a point with nothing near.
		if end.may_be_inside(wall) and not (end.is_clear and wall.is_convex()):
			return true
	return false


# Whether a wall is an end's own at that end, from which its first span lies `distance` away.
func _holds(body: RID, end: _End, point: Vector3, away: Vector3, distance: float) -> bool:
	if body in end.touched and distance <= REACH * _caster.skin:
		return true
	return end.may_be_inside(_walls[body]) and _Spans.encloses(_caster, body, point, away)
