@tool
extends VBoxContainer
## The debugger's Pings tab, for one run of the game or one recording.

## Asks the running game to explain. It answers through [method take_explanation].
signal asked(question: Dictionary)

const _Bar := preload("bar.gd")
const _Details := preload("details.gd")
const _Ledger := preload("ping_log.gd")
const _Moment := preload("moment.gd")
const _Palette := preload("../../debug/palette.gd")
const _Shelf := preload("open_recording.gd")
const _Sieve := preload("filter.gd")
const _Stage := preload("../stage.gd")
const _Timeline := preload("timeline.gd")
const _Why := preload("why.gd")

const _MOST_LISTED := 100
const _REFRESH_MSEC := 100
const _READING_MSEC := 40

var is_game_running := false
var ledger: _Ledger
var bar := _Bar.new()
var timeline := _Timeline.new()
var pings := ItemList.new()
var details := _Details.new()
var why := _Why.new()
var stage := _Stage.new()

var _sieve: _Sieve
var _shelf := _Shelf.new()
# Whether the ledger shows a file that the user opened, and not a run.
var _shows_file := false
var _run_recording := ""
var _cursor := 0.0
var _chosen: _Ledger._Mark
var _question := {}
var _message := ""
var _is_stale := true
var _next_refresh := 0


func _init() -> void:
	name = "Pings"
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	var panes := HSplitContainer.new()
	panes.size_flags_vertical = Control.SIZE_EXPAND_FILL
	panes.custom_minimum_size.y = 130 * EditorInterface.get_editor_scale()
	for pane: Control in [pings, details, why]:
		pane.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		pane.size_flags_stretch_ratio = 2.0 if pane == details else 1.0
		panes.add_child(pane)
	for part: Control in [bar, timeline, panes]:
		add_child(part)
	bar.filters_changed.connect(_filter)
	bar.file_chosen.connect(_on_file_chosen)
	bar.pause.toggled.connect(_go_stale.unbind(1))
	bar.listen.toggled.connect(_go_stale.unbind(1))
	timeline.scrubbed.connect(_scrub)
	pings.item_selected.connect(func(index: int) -> void: _choose(pings.get_item_metadata(index)))
	details.cause_chosen.connect(_go_to_ping)
	details.pulse_chosen.connect(_on_pulse_chosen)
	why.listener_chosen.connect(_explain)
	visibility_changed.connect(_go_stale)
	begin_anew()


func _exit_tree() -> void:
	stage.close()


func _process(_delta: float) -> void:
	var began := Time.get_ticks_msec()
	while _shelf.is_reading and Time.get_ticks_msec() < began + _READING_MSEC:
		_read_page()
	while _sieve.is_sifting() and Time.get_ticks_msec() < began + _READING_MSEC:
		_sieve.sift_some()
		_go_stale()
	if _is_stale and began >= _next_refresh:
		_is_stale = false
		_next_refresh = began + _REFRESH_MSEC
		_refresh()


## Where games write what the tab follows.
static func runs_folder() -> String:
	return ProjectSettings.globalize_path("res://.godot/pings-runs")


func begin_anew() -> void:
	_shelf.forget()
	if _run_recording.get_base_dir() == runs_folder():
		DirAccess.remove_absolute(_run_recording)
	_run_recording = ""
	_start_ledger(false)


## [param recording] is the file that the game is writing, or empty.
func take_news(news: Dictionary, recording: String) -> void:
	if _shows_file:
		return
	if _run_recording and not recording:
		_message = "The recording is full. Save keeps the run up to here."
	_run_recording = recording if recording else _run_recording
	if not news.history:
		_message = "Turn on pings/debug/history in Project Settings."
	_is_stale = _is_stale or news.time != ledger.time
	ledger.add(news)


func take_explanation(question: Dictionary, text: String) -> void:
	if question == _question:
		why.answer.text = text
		_question = {}


func _start_ledger(shows_file: bool) -> void:
	_shows_file = shows_file
	_message = ""
	ledger = _Ledger.new()
	_sieve = _Sieve.new(ledger)
	timeline.sieve = _sieve
	bar.reset_menus()
	_filter()
	_choose(null)
	bar.pause.button_pressed = false


func _on_file_chosen(path: String, is_for_saving: bool) -> void:
	_message = ""
	if is_for_saving:
		var saved := _shelf.copy(_shelf.path if _shows_file else _run_recording, path)
		_message = "Saved %s." % path if saved else ""
	elif _shelf.open(path):
		_start_ledger(true)
	_go_stale()


func _read_page() -> void:
	var page: Variant = _shelf.read()
	if page != null and _shows_file:
		ledger.add(page)
	if _question and not _shelf.is_reading:
		take_explanation(_question, _shelf.explain(_question))
	_go_stale()


func _filter() -> void:
	_sieve.filter(bar.search.text, _Bar.choice_of(bar.category), _Bar.choice_of(bar.type))
	_go_stale()


func _scrub(time: float) -> void:
	_cursor = time
	bar.pause.button_pressed = true
	_go_stale()


func _go_to_ping(id: int) -> void:
	if ledger.records.has(id) and ledger.records[id].marks:
		var marks := ledger.records[id].marks
		_choose(marks[maxi(_Details.count_until(ledger.records[id], _cursor) - 1, 0)])


func _choose(mark: _Ledger._Mark) -> void:
	_chosen = mark
	_question = {}
	details.show_ping(ledger, ledger.records.get(mark.ping) if mark else null, _cursor)
	why.show_listeners(ledger if mark else null)
	if mark:
		_scrub(_cursor)


func _on_pulse_chosen(mark: _Ledger._Mark, listener: int) -> void:
	_chosen = mark
	why.show_listeners(ledger)
	if listener:
		_explain(listener)
	_go_stale()


func _explain(listener: int) -> void:
	_question = {ping = _chosen.ping, listener = listener, table = _chosen.table}
	why.answer.text = "..."
	if is_game_running and not _shows_file:
		asked.emit(_question)
	elif not (_shelf.path or _run_recording):
		take_explanation(_question, "The game has stopped, and was not recorded.")
	elif not _shelf.path and not _shelf.open(_run_recording):
		take_explanation(_question, _shelf.notice)
	elif not _shelf.is_reading:
		take_explanation(_question, _shelf.explain(_question))


func _go_stale() -> void:
	_is_stale = true


func _refresh() -> void:
	if not is_visible_in_tree():
		stage.clear()
		return
	if not bar.pause.button_pressed:
		_cursor = ledger.time
	_Bar.offer(bar.category, _sieve.categories.keys())
	_Bar.offer(bar.type, _sieve.types.keys())
	bar.save.disabled = not (_shows_file or _run_recording)
	bar.say(_status())
	timeline.show_time(_cursor, ledger.time)
	_list(_sieve.latest(_cursor, -INF, _MOST_LISTED))
	var marks := _sieve.latest(_cursor, _cursor - _Moment.SECONDS, _Moment.MOST_PINGS)
	if _chosen and bar.pause.button_pressed and _chosen not in marks:
		marks.push_front(_chosen)
	_Moment.draw(stage, ledger, marks)


func _list(marks: Array[_Ledger._Mark]) -> void:
	pings.item_count = marks.size()
	pings.deselect_all()
	for index in marks.size():
		var record := ledger.records[marks[index].ping]
		pings.set_item_text(
			index, "%.2f  %s  %s" % [marks[index].time, record.title(), record.source]
		)
		pings.set_item_icon(index, get_theme_icon(&"GuiSliderGrabber", &"EditorIcons"))
		pings.set_item_icon_modulate(index, _Palette.of_type(record.type))
		pings.set_item_metadata(index, marks[index])
		if _chosen and _chosen.ping == record.id:
			pings.select(index)


func _status() -> String:
	var words := PackedStringArray([_shelf.notice, _message])
	if _shelf.is_reading:
		words.append("Reading: %d%%." % (100 * _shelf.progress))
	elif not ledger.ping_count and not _shows_file:
		words.append("Play the game, or open a recording." if bar.listen.button_pressed else "")
	words.append("%d pings in %.1f s." % [ledger.ping_count, ledger.time])
	if ledger.lost:
		words.append("%d events passed before the tab could take them." % ledger.lost)
	if ledger.has_dropped:
		words.append("The oldest are no longer shown.")
	return " ".join(words).strip_edges()
