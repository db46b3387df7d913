@tool
extends VBoxContainer
## The Pings tab, for one run of the game or one recording.

const _Bar := preload("bar.gd")
const _Details := preload("details.gd")
const _EditorEngine := preload("../editor_engine.gd")
const _Filter := preload("filter.gd")
const _Link := preload("../../debug/debugger_link.gd")
const _LogEvent := preload("log_event.gd")
const _MindsView := preload("minds/view.gd")
const _OpenRecording := preload("open_recording.gd")
const _Palette := preload("../../debug/palette.gd")
const _Picture := preload("../viewport_picture.gd")
const _PingLog := preload("ping_log.gd")
const _Timeline := preload("timeline.gd")
const _Why := preload("why.gd")

const _MOST_LISTED := 100
# The viewports show the pulses of this long before the cursor.
const _DRAWN_SECONDS := 0.5
const _MOST_DRAWN := 200
const _MOST_LINES := 1000
const _REFRESH_MSEC := 100
const _READING_MSEC := 40

var session: EditorDebuggerSession
var ping_log: _PingLog
var bar := _Bar.new()
var timeline := _Timeline.new()
var pings := ItemList.new()
var details := _Details.new()
var why := _Why.new()
var minds: _MindsView
var picture := _Picture.new()

var _filter: _Filter
var _recording: _OpenRecording
var _panes := HSplitContainer.new()
# Whether the log shows a file that the user opened, and not a run.
var _shows_file := false
# The recording that the game writes, or wrote.
var _run_file := ""
var _cursor := 0.0
var _chosen: _LogEvent
var _question := {}
var _message := ""
var _is_stale := true
var _next_refresh := 0


func _init(own_session: EditorDebuggerSession) -> void:
	session = own_session
	session.started.connect(_begin_anew)
	var engine := _EditorEngine.new()
	_recording = _OpenRecording.new(engine)
	minds = _MindsView.new(engine)
	auto_translate_mode = Node.AUTO_TRANSLATE_MODE_DISABLED
	for view: Control in [_panes, minds]:
		view.size_flags_vertical = Control.SIZE_EXPAND_FILL
		view.custom_minimum_size.y = (
			(170 if view == minds else 130) * EditorInterface.get_editor_scale()
		)
	for pane: Control in [pings, details, why]:
		pane.size_flags_horizontal = Control.SIZE_EXPAND_FILL
		pane.size_flags_stretch_ratio = 2.0 if pane == details else 1.0
		_panes.add_child(pane)
	for part: Node in [bar, timeline, _panes, minds, picture]:
		add_child(part)
	bar.filters_changed.connect(_apply_filter)
	bar.view_changed.connect(_switch_view)
	bar.file_chosen.connect(_on_file_chosen)
	bar.pause.toggled.connect(_go_stale.unbind(1))
	bar.listen.toggled.connect(_go_stale.unbind(1))
	timeline.scrubbed.connect(_scrub)
	minds.chart.scrubbed.connect(_scrub)
	minds.changed.connect(_go_stale)
	pings.item_selected.connect(func(index: int) -> void: _choose(pings.get_item_metadata(index)))
	details.cause_chosen.connect(_go_to_ping)
	details.pulse_chosen.connect(_on_pulse_chosen)
	why.listener_chosen.connect(_explain)
	visibility_changed.connect(_go_stale)
	_switch_view()
	_begin_anew()


func _process(_delta: float) -> void:
	var is_live := session.is_active() and bar.listen.button_pressed and not _shows_file
	minds.follow(_recording.path if _shows_file else _run_file, is_live, session.is_breaked())
	var began := Time.get_ticks_msec()
	while _recording.is_reading and Time.get_ticks_msec() < began + _READING_MSEC:
		var page: Variant = _recording.read()
		if page != null and _shows_file:
			ping_log.add(page)
		_go_stale()
	if _question and _recording.path and not _recording.is_reading:
		take_explanation(_question, _recording.explain(_question))
	while _filter.is_behind() and Time.get_ticks_msec() < began + _READING_MSEC:
		_filter.catch_up()
		_go_stale()
	if _is_stale and began >= _next_refresh:
		_is_stale = false
		_next_refresh = began + _REFRESH_MSEC
		_refresh()


## Where games write what the tab follows.
static func runs_folder() -> String:
	return ProjectSettings.globalize_path("res://.godot/pings-runs")


func tell_game(message: String, data: Array) -> void:
	if session.is_active():
		session.send_message("%s:%s" % [_Link.CAPTURE, message], data)


## [param recording] is the file that the game is writing, or empty.
func take_news(news: Dictionary, recording: String, of_minds: Dictionary) -> void:
	if _shows_file:
		return
	minds.take_news(of_minds)
	if _run_file and not recording:
		_message = "The recording is full. Save keeps the run up to here."
	_run_file = recording if recording else _run_file
	if not news.history:
		_message = "Turn on pings/debug/history in Project Settings."
	_is_stale = _is_stale or news.time != ping_log.time
	ping_log.add(news)


func take_explanation(question: Dictionary, text: String) -> void:
	if question == _question:
		why.answer.text = text
		_question = {}


func _begin_anew() -> void:
	_recording.forget()
	if _run_file.get_base_dir() == runs_folder():
		DirAccess.remove_absolute(_run_file)
	_run_file = ""
	_start_log(false)


func _start_log(shows_file: bool) -> void:
	_shows_file = shows_file
	_message = ""
	ping_log = _PingLog.new()
	_filter = _Filter.new(ping_log)
	timeline.filter = _filter
	minds.begin_anew()
	bar.reset_menus()
	_apply_filter()
	_choose(null)
	bar.pause.button_pressed = false


func _on_file_chosen(path: String, is_for_saving: bool) -> void:
	_message = ""
	if is_for_saving:
		var saved := _recording.copy(_recording.path if _shows_file else _run_file, path)
		_message = "Saved %s." % path if saved else ""
	elif _recording.open(path):
		_start_log(true)
	_go_stale()


func _switch_view() -> void:
	minds.visible = bar.minds.button_pressed
	timeline.visible = not minds.visible
	_panes.visible = not minds.visible
	_go_stale()


func _apply_filter() -> void:
	_filter.set_terms(bar.search.text, _Bar.choice_of(bar.category), _Bar.choice_of(bar.type))
	_go_stale()


func _scrub(time: float) -> void:
	_cursor = time
	bar.pause.button_pressed = true
	_go_stale()


func _go_to_ping(id: int) -> void:
	if ping_log.pings.has(id) and ping_log.pings[id].events:
		var ping := ping_log.pings[id]
		_choose(ping.events[maxi(ping.index_at(_cursor), 0)])


func _choose(event: _LogEvent) -> void:
	_chosen = event
	_question = {}
	details.show_ping(ping_log, ping_log.pings.get(event.ping) if event else null, _cursor)
	why.show_listeners(ping_log.listeners if event else {})
	if event:
		_scrub(_cursor)


func _on_pulse_chosen(event: _LogEvent, listener: int) -> void:
	_chosen = event
	why.show_listeners(ping_log.listeners)
	if listener:
		_explain(listener)
	_go_stale()


# An open recording answers once it has been read to its end.
func _explain(listener: int) -> void:
	_question = {ping = _chosen.ping, listener = listener, table = _chosen.table}
	why.answer.text = "..."
	if session.is_active() and not _shows_file:
		tell_game("explain", [_question])
	elif not (_recording.path or _run_file):
		take_explanation(_question, "The game has stopped, and was not recorded.")
	elif not _recording.path and not _recording.open(_run_file):
		take_explanation(_question, _recording.notice)


func _go_stale() -> void:
	_is_stale = true


func _refresh() -> void:
	picture.clear()
	if not is_visible_in_tree():
		return
	if not bar.pause.button_pressed:
		_cursor = ping_log.time
	_Bar.offer(bar.category, _filter.categories.keys())
	_Bar.offer(bar.type, _filter.types.keys())
	bar.save.disabled = not (_shows_file or _run_file)
	bar.say(_status())
	if minds.visible:
		minds.show_time(_cursor, ping_log.time, picture)
		return
	timeline.show_time(_cursor, ping_log.time)
	_list(_filter.latest(_cursor, -INF, _MOST_LISTED))
	var events := _filter.latest(_cursor, _cursor - _DRAWN_SECONDS, _MOST_DRAWN)
	if _chosen and bar.pause.button_pressed and _chosen not in events:
		events.push_front(_chosen)
	events.map(_draw_event)


func _draw_event(event: _LogEvent) -> void:
	var ping: RefCounted = ping_log.pings.get(event.ping)
	if not (ping and ping.placed):
		return
	var painter := picture.painter(ping.is_2d)
	var colour := _Palette.of_type(ping.type)
	painter.add_sphere(event.position, event.radius, colour)
	painter.add_label(ping.title(), event.position, colour)
	for span in event.spans:
		var rows: Dictionary = span[0]
		for row in range(span[1], mini(span[2], span[1] + _MOST_LINES - painter.line_count)):
			if rows.placed[row]:
				var answered := _Palette.of_outcome(rows.outcome[row])
				if rows.origin[row] != event.position:
					painter.add_line(event.position, rows.origin[row], Color(answered, 0.3))
				painter.add_line(rows.origin[row], rows.position[row], answered)


func _list(events: Array[_LogEvent]) -> void:
	pings.item_count = events.size()
	pings.deselect_all()
	for index in events.size():
		var ping := ping_log.pings[events[index].ping]
		pings.set_item_text(index, "%.2f  %s  %s" % [events[index].time, ping.title(), ping.source])
		pings.set_item_icon(index, get_theme_icon(&"GuiSliderGrabber", &"EditorIcons"))
		pings.set_item_icon_modulate(index, _Palette.of_type(ping.type))
		pings.set_item_metadata(index, events[index])
		if _chosen and _chosen.ping == ping.id:
			pings.select(index)


func _status() -> String:
	var words := [_recording.notice, _message]
	if minds.visible and minds.notice not in words:
		words.append(minds.notice)
	if _recording.is_reading:
		words.append("Reading: %d%%." % (100 * _recording.progress))
	elif not (bar.listen.button_pressed or _shows_file):
		words.append("Listen is off.")
	elif not (ping_log.time or _shows_file):
		words.append("Play the game, or open a recording.")
	var pings := "1 ping" if ping_log.ping_count == 1 else "%d pings" % ping_log.ping_count
	words.append("%s in %.1f s." % [pings, ping_log.time])
	if ping_log.lost:
		words.append("%d events passed before the tab could take them." % ping_log.lost)
	if ping_log.has_dropped:
		words.append("The oldest are no longer shown.")
	return " ".join(words.filter(func(each: String) -> bool: return each != ""))
