extends RefCounted
## Draws each pulse over the game, with lines to its source and its responders.

const _Host := preload("../runtime/host.gd")
const _Painter := preload("painter.gd")
const _Palette := preload("palette.gd")
const _Places := preload("../runtime/places.gd")

# The Compatibility renderer keeps a mark's time in a half float, so painters count from this often.
const _EPOCH := 30.0

## By world. Each lives in a viewport that shows that world, and goes with it.
var painters: Dictionary[int, Variant] = {}

var _host: _Host
var _colours: Dictionary[Script, Color] = {}
var _epoch := 0.0
# A ping that pulses on every step is drawn only as often as a picture of it fades.
var _drawn: Dictionary[int, bool] = {}
var _drawn_since := 0.0
# Lines wait for their answers. Each has its painter, its ends, its row and the table's outcomes.
var _unanswered: Array[Array] = []


func _init(host: _Host) -> void:
	_host = host
	host.delivering.connect(_on_delivering)
	host.stepped.connect(_on_stepped)


func close() -> void:
	for painter: Variant in painters.values():
		if is_instance_valid(painter):
			painter.queue_free()


func _on_delivering(table: Dictionary, outcomes: Dictionary) -> void:
	_keep_time()
	if not table.has("runs"):
		return
	var ends: PackedInt32Array = table.runs.end
	for pulse in mini(ends.size(), _Painter.MOST_SPHERES):
		var ping: Ping = _host.live.by_id.get(table.runs.id[pulse])
		if not ping:
			continue
		var painter := _painter_for(ping)
		var rows := range(ends[pulse - 1] if pulse else 0, ends[pulse])
		if _drawn.has(ping._id):
			# Only an answer is news then.
			_await_answers(painter, ping, table, rows, outcomes, true)
		else:
			_drawn[ping._id] = true
			_draw_pulse(painter, ping)
			_await_answers(painter, ping, table, rows, outcomes, false)


func _draw_pulse(painter: _Painter, ping: Ping) -> void:
	var type: Script = ping.get_script()
	var type_name := _host.types.known_name(type)
	if not _colours.has(type):
		_colours[type] = _Palette.of_type(type_name)
	painter.add_label(type_name, ping.position if ping._placed else null, _colours[type])
	if ping._placed:
		painter.add_sphere(ping.position, ping.radius, _colours[type])
		var source := ping.source as Node
		if _Places.has_place(source) and source.is_inside_tree():
			painter.add_line(ping.position, _Places.position_of(source), _Palette.SOURCE)


func _await_answers(
	painter: _Painter, ping: Ping, table: Dictionary, rows: Array, outcomes: Dictionary, again: bool
) -> void:
	if not ping._placed or _unanswered.size() >= _Painter.MOST_LINES:
		return
	var handlers: PackedInt32Array = table.rows.handler
	for row: int in rows:
		var listener: RefCounted = _host.handlers.entries[handlers[row]].responder.listener
		if listener and listener.is_listening and listener.node is not PingGlobalListener:
			var to := _Places.position_of(listener.node)
			_unanswered.append([painter, ping.position, to, row, outcomes, again])


func _on_stepped() -> void:
	for line in _unanswered:
		var outcome: int = line[4].get(line[3], Ping.Response.NONE)
		if is_instance_valid(line[0]) and (outcome or not line[5]):
			line[0].add_line(line[1], line[2], _Palette.of_outcome(outcome))
	_unanswered.clear()


func _keep_time() -> void:
	var time := _host.clock.seconds()
	if absf(time - _drawn_since) > _Painter.LIFETIME / 2:
		_drawn_since = time
		_drawn.clear()
	var begins_anew := time < _epoch or time > _epoch + _EPOCH
	_epoch = time if begins_anew else _epoch
	for world: int in painters.keys():
		if not is_instance_valid(painters[world]):
			painters.erase(world)
			continue
		if begins_anew:
			painters[world].clear()
		painters[world].now = time - _epoch
		painters[world].stamp = time - _epoch


func _painter_for(ping: Ping) -> _Painter:
	var source := ping.source as Node if ping._placed else null
	var is_2d := ping._is_2d and ping._placed
	var world := _Places.space_of(source, is_2d)
	if not painters.has(world):
		var painter := _Painter.new(is_2d)
		painter.now = _host.clock.seconds() - _epoch
		painter.stamp = painter.now
		painters[world] = painter
		var viewport := source.get_viewport() if source else null
		viewport = viewport if viewport else (Engine.get_main_loop() as SceneTree).root
		viewport.add_child.call_deferred(painter, false, Node.INTERNAL_MODE_BACK)
	return painters[world]
