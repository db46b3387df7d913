@tool
extends RefCounted
## One long question to the core, answered a little in each frame.
##
## The exchanges run on a thread. Rays can be cast only on the main one, so they go a few at a time.

const _SceneRows := preload("../gizmos/scene_rows.gd")
const _Wire := preload("../../bridge/wire.gd")

const _RAYS_AT_ONCE := 128
const _NAP_USEC := 200

## Null if the core has refused.
var answer: Variant

var _wire: _Wire
var _scene: _SceneRows
var _thread := Thread.new()
# The columns of CastRays, while they are being cast, and the fields of RayHits so far.
var _rays := {}
var _hits := {}


func _init(wire: _Wire, scene: _SceneRows, command: String, fields: Dictionary) -> void:
	_wire = wire
	_scene = scene
	scene.put()
	_thread.start(wire.ask.bind(command, fields))


## Works until that time, in microseconds, and returns whether the answer has come.
func is_answered_by(deadline: int) -> bool:
	while Time.get_ticks_usec() < deadline:
		if _rays:
			_cast_some()
		elif _thread.is_alive():
			OS.delay_usec(_NAP_USEC)
		else:
			answer = _thread.wait_to_finish()
			if _wire.reply_name != "CastRays":
				return true
			_rays = answer
			_hits = {cast = 0, spans = {}}
	return false


## Whether the wire is in use, so that [method drop] would have to wait.
func is_on_the_wire() -> bool:
	return _thread.is_alive()


func drop() -> void:
	if _thread.is_started():
		_thread.wait_to_finish()


func _cast_some() -> void:
	var first: int = _hits.cast
	var some := {}
	for column: String in _rays:
		some[column] = _rays[column].slice(first, first + _RAYS_AT_ONCE)
	var hits := _scene.cast(some)
	for column: StringName in hits.spans:
		var values: Variant = hits.spans[column].duplicate()
		for row: int in values.size() if column == &"ray" else 0:
			values[row] += first
		_hits.spans.get_or_add(column, values.slice(0, 0)).append_array(values)
	_hits.cast += hits.cast
	if _hits.cast == _rays.start.size():
		_rays = {}
		_thread.start(_wire.ask.bind("RayHits", _hits))
