extends RefCounted
## The overlay's patches: the areas that sounds reach, scents' trails and minds' searches.
##
## The core takes milliseconds to shape one, so they wait their turn, and take a bounded share of
## the time.

const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _Painter := preload("painter.gd")
const _Patches := preload("patches.gd")

const _MOST_PLACES := 1500
const _MOST_MARKS := 4096
const _MOST_SEARCHES := 4
const _MOST_WAITING := 16
# All in seconds of the game.
const _AREA_LASTS := 1.0
const _LONGEST_WAIT := 0.3
const _LASTING_EVERY := 0.25

## Of the game's time. A test may take away this bound.
var share_of_time := 0.1

var _host: _Host
# Sounds, by the keys of their patches.
var _waiting: Dictionary[Array, Dictionary] = {}
var _next_turn := 0.0
var _next_lasting := 0.0
# Those that may have trails or searches to show, by the question and their space.
var _lasting: Dictionary[Array, Variant] = {}


func _init(host: _Host) -> void:
	_host = host


## [param instead] is called if the sound is on no map, if its turn doesn't come in time, or if
## its area is too large to show whole.
func add_sound(painter: _Painter, space: int, sound: Ping, instead: Callable) -> void:
	# A walker's next step takes the place of his last, or their shades would add up.
	var source := sound.source.get_instance_id() if sound.source else _LivePings.id_of(sound)
	var key := [space, source, sound.get_script()]
	if _waiting.size() >= _MOST_WAITING and not _waiting.has(key):
		instead.call()
		return
	var columns := _host.live.columns_of(sound, null)
	columns.space = PackedInt64Array([space])
	_waiting[key] = {
		painter = painter,
		question = {ping = columns, most = _MOST_PLACES},
		instead = instead,
		deadline = _host.clock.seconds() + _LONGEST_WAIT,
	}


## Shows a space's trails for as long as it has any.
func watch_trails(painter: _Painter, space: int) -> void:
	_lasting[["AskTrails", space]] = painter


func watch_searches(painter: _Painter, space: int) -> void:
	_lasting[["AskSearches", space]] = painter


## After a step.
func update() -> void:
	var time := _host.clock.seconds()
	for key: Array in _waiting.keys():
		if time > _waiting[key].deadline:
			_give_up(_waiting[key])
			_waiting.erase(key)
	if time < _next_turn:
		return
	var began := Time.get_ticks_usec()
	if _lasting and time >= _next_lasting:
		_lasting.keys().map(_show_lasting)
		_next_turn = _turn_after(began)
		# However long they take, the sounds get every other turn.
		_next_lasting = _next_turn + _LASTING_EVERY
	elif _waiting:
		_show_area(_waiting.keys()[0])
		_next_turn = _turn_after(began)


## The clock has been set.
func start_over() -> void:
	_waiting.clear()
	_next_turn = 0.0
	_next_lasting = 0.0


func _turn_after(began: int) -> float:
	return _host.clock.seconds() + (Time.get_ticks_usec() - began) / 1e6 / share_of_time


func _show_area(key: Array) -> void:
	var sound := _waiting[key]
	_waiting.erase(key)
	var patch: Variant = _host.wire.ask("AskArea", sound.question)
	if patch == null or patch.is_cut:
		_give_up(sound)
	if is_instance_valid(sound.painter):
		sound.painter.patches.put(key, patch, _Patches.AREA)
		sound.painter.patches.fade(key, sound.painter.now, _AREA_LASTS)


func _give_up(sound: Dictionary) -> void:
	if is_instance_valid(sound.painter):
		sound.instead.call()


func _show_lasting(key: Array) -> void:
	var are_trails: bool = key[0] == "AskTrails"
	var question := {space = key[1], most = _MOST_MARKS if are_trails else _MOST_SEARCHES}
	var patch: Variant = null
	if is_instance_valid(_lasting[key]):
		patch = _host.wire.ask(key[0], question)
		_lasting[key].patches.put(key, patch, _Patches.TRAIL if are_trails else _Patches.SEARCH)
	if patch == null:
		_lasting.erase(key)
