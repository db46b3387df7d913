@tool
extends RefCounted
## Finds room on the screen for labels, so that none covers another. The first get it first.

const _Caption := preload("caption.gd")

# The rest of the screen is left to the level.
const _MOST_COVERED := 0.15
const _MOST_TRIED := 256
# How far down a label may go, in its own heights, the best first. Games put theirs above.
const _ROWS: Array[int] = [0, 1, 2, -1, 3, -2, -3]
# These are in pixels, before the editor's scale.
const _SAME_POINT := 24.0
const _GAP := 7.0

var _screen: Rect2
var _scale: float
var _taken: Array[Rect2]
var _column: Vector2


## [param taken] is what they must keep clear of.
func _init(screen: Rect2, taken: Array[Rect2], scale: float) -> void:
	_screen = screen
	_taken = taken.duplicate()
	_scale = scale
	_column = Vector2(screen.position.x + _GAP * scale, screen.get_center().y)


## The first of each list, then the second of each, and so on.
static func in_turns(lists: Array) -> Array:
	var all := []
	var turn := 0
	while lists:
		lists = lists.filter(func(list: Array) -> bool: return turn < list.size())
		for list: Array in lists:
			all.append(list[turn])
		turn += 1
	return all


## Gives each its box, and returns them without those that another now stands for.
func arrange(captions: Array, size_of: Callable) -> Array:
	var distinct := _merged(captions)
	var room := _MOST_COVERED * _screen.get_area()
	var has_text := func(caption: _Caption) -> bool: return caption.text != ""
	for caption: _Caption in distinct.filter(has_text).slice(0, _MOST_TRIED):
		if room <= 0.0:
			break
		var size: Vector2 = size_of.call(caption)
		var has_point := caption.point != _Caption.NOWHERE
		caption.box = _beside(caption.point, size) if has_point else _in_column(size)
		if caption.box.has_area():
			_taken.append(caption.box.grow(1.0))
			room -= caption.box.get_area()
	return distinct


func _merged(captions: Array) -> Array:
	var firsts: Dictionary[Array, _Caption] = {}
	for caption: _Caption in captions:
		caption.box = Rect2()
		caption.count = 0
		var key := [caption.text, (caption.point / (_SAME_POINT * _scale)).floor()]
		firsts.get_or_add(key, caption).count += 1
	return firsts.values()


func _beside(point: Vector2, size: Vector2) -> Rect2:
	var gap := _GAP * _scale
	for row in _ROWS:
		for side: float in [gap, -gap - size.x]:
			var corner := point + Vector2(side, row * (size.y + 2) - size.y)
			var box := Rect2(corner.clamp(_screen.position, _screen.end - size), size)
			if _is_free(box):
				return box
	return Rect2()


func _in_column(size: Vector2) -> Rect2:
	while _column.y + size.y <= _screen.end.y:
		var box := Rect2(_column, size)
		_column.y += size.y + 2
		if _is_free(box):
			return box
	return Rect2()


func _is_free(box: Rect2) -> bool:
	return _screen.encloses(box) and not _taken.any(box.intersects)
