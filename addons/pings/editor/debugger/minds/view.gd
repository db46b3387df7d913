@tool
extends HSplitContainer
## The tab's view of one mind. The running game tells of its present, and the editor's engine reads
## its past from the recording. Neither does anything while this is hidden.

## There is something new to show.
signal changed

const _Beliefs := preload("beliefs.gd")
const _Chart := preload("chart.gd")
const _EditorEngine := preload("../../editor_engine.gd")
const _Picture := preload("../../viewport_picture.gd")
const _Roster := preload("roster.gd")
const _Samples := preload("samples.gd")

const _READING_MSEC := 30

var roster := _Roster.new()
var chart := _Chart.new()
var beliefs := _Beliefs.new()
## How far the past has been read, or why it can't be.
var notice := ""

var _engine: _EditorEngine
var _file := ""
var _is_live := false
var _is_halted := false
var _past := _Samples.new()
var _present := _Samples.new()
var _is_2d := false
# Each look is at one mind, with no gap. The game's answers to an earlier one are dropped.
var _look := 0
var _look_read := 0
var _look_heard := 0
var _is_reading := false
var _read_to := 0.0
# He is chosen again in the next run.
var _wanted := ""


func _init(engine: _EditorEngine) -> void:
	_engine = engine
	var ratios := {roster: 1.3, chart: 2.4, beliefs: 1.8}
	for pane: Control in ratios:
		pane.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		pane.size_flags_stretch_ratio = ratios[pane]
		add_child(pane)
	roster.mind_chosen.connect(_choose)
	visibility_changed.connect(mind_the_gap)


func _process(_delta: float) -> void:
	if not is_visible_in_tree():
		return
	# The past is read up to where the game's samples begin, so those must have begun.
	if _file and _look_read != _look and (_present.all or _is_halted or not _is_live):
		_look_read = _look
		_is_reading = _ask("open_mind", {path = _file, mind = roster.chosen}) != null
	var deadline := Time.get_ticks_msec() + _READING_MSEC
	while _is_reading and Time.get_ticks_msec() < deadline:
		var page: Variant = _ask("mind_page", {})
		_is_reading = page != null and page.more
		if page != null:
			notice = (
				"Reading the minds: %d%%." % (100 * page.progress) if page.more else page.notice
			)
			_read_to = page.time
			_take(page, false)


## For another run or recording.
func begin_anew() -> void:
	roster.clear()
	_file = ""
	_look_heard = 0
	_look_again()


## [param file] is the recording, or empty. [param is_live] is whether a game tells of its minds,
## which it doesn't while the debugger has halted it.
func follow(file: String, is_live: bool, is_halted: bool) -> void:
	if is_live and not _is_live:
		_look_again()
	if file != _file or is_live != _is_live:
		changed.emit()
	_file = file
	_is_live = is_live
	_is_halted = is_halted


## The game has gone on unwatched.
func mind_the_gap() -> void:
	if _is_live:
		_look_again()


## What the game should tell of next: the fields of `recording.watch`, or none.
func question() -> Dictionary:
	return {mind = roster.chosen, look = _look} if _is_live and is_visible_in_tree() else {}


func take_news(news: Dictionary) -> void:
	if news.get("look") != _look:
		return
	if _look_heard != _look:
		_look_heard = _look
		roster.forget_who_is_present()
	_take(news, true)


## Marks the last known places in the picture.
func show_time(cursor: float, end: float, picture: _Picture) -> void:
	roster.refresh(_is_live and _look_heard > 0)
	chart.samples = _past.followed_by(_present)
	chart.show_time(cursor, end)
	var index := chart.samples.index_at(cursor)
	if not roster.chosen:
		beliefs.say("Choose a guard." if roster.names else "No PingMind has been seen yet.")
	elif (_is_reading or _look_read != _look and _file) and _is_unread(cursor):
		beliefs.say("...")
	elif index < 0 or chart.samples.all[index].count < 0:
		beliefs.say("He isn't in the game at this time, or it wasn't recorded.")
	else:
		var who := roster.title_of(roster.chosen)
		beliefs.show_sample(who, chart.samples.all[index])
		for trace: Dictionary in chart.samples.all[index].traces:
			var place := Vector3(trace.position[0], trace.position[1], trace.position[2])
			var text := "%s, last known to %s" % [trace.source, who]
			picture.painter(_is_2d).add_label(text, place, _Chart.colour_of(trace))
			picture.painter(_is_2d).add_sphere(
				place, 16.0 if _is_2d else 0.5, _Chart.colour_of(trace)
			)


func _is_unread(time: float) -> bool:
	return time > _read_to and _present.index_at(time) < 0


func _choose(id: int) -> void:
	roster.chosen = id
	_wanted = roster.names[id]
	_look_again()


func _look_again() -> void:
	_look += 1
	_is_reading = false
	_read_to = 0.0
	notice = ""
	_past = _Samples.new()
	_present = _Samples.new()
	chart.stages = {}
	changed.emit()


func _take(news: Dictionary, is_of_now: bool) -> void:
	roster.take(news, is_of_now)
	for sample: Dictionary in news.samples:
		(_present if is_of_now else _past).add(sample)
	if not (is_of_now or news.more):  # The game may have gone on after its recording was full.
		_past.add({time = news.time + 1.0, traces = [], count = -1})
	if news.has("settings") and (is_of_now or not chart.stages):
		chart.stages = news.settings.stages
		_is_2d = news.settings.is_2d
	if not roster.chosen and news.came.find_key(_wanted) != null:
		_choose(news.came.find_key(_wanted))
	if news.samples or news.came or news.gone or news.has("stages"):
		changed.emit()


func _ask(call_name: String, fields: Dictionary) -> Variant:
	var wire := _engine.wire()
	var reply: Variant = wire.ask("recording." + call_name, fields) if wire else null
	notice = "" if reply != null else wire.refusal if wire else _EditorEngine.absence()
	changed.emit()
	return reply
