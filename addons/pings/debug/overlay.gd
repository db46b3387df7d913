extends RefCounted
## Draws each pulse over the game, with lines to its source and its responders, and minds' meters.

const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _MindMeters := preload("mind_meters.gd")
const _Painter := preload("painter.gd")
const _Palette := preload("palette.gd")
const _Places := preload("../host/tables/places.gd")
const _SightMarks := preload("sight_marks.gd")

# The Compatibility renderer keeps a mark's time in a half float, so painters count from this often.
const _EPOCH := 30.0
const _LINES_A_STEP := 500

## By world. Each lives in a viewport that shows that world, and goes with it.
var painters: Dictionary[int, Variant] = {}
var sight: _SightMarks
## By the instance id of the viewport that each lives in.
var meters: Dictionary[int, Variant] = {}

var _host: _Host
var _colours: Dictionary[Script, Color] = {}
var _epoch := 0.0
# By id. A ping that pulses on every step is drawn only before its last picture fades.
var _next_drawing: Dictionary[int, float] = {}
# Each has a table, its outcomes, and by their index the pulses that were passed over.
var _undrawn: Array[Array] = []
# Lines wait for their answers. Each has its painter, its ends, its row and the table's outcomes.
var _lines: Array[Array] = []


func _init(host: _Host) -> void:
	_host = host
	sight = _SightMarks.new(host.tables)
	host.stepper.delivering.connect(_on_delivering)
	host.tables.stepped.connect(_on_stepped)
	host.restored.connect(_on_restored)


func close() -> void:
	sight.close()
	for painter: Variant in painters.values() + meters.values():
		if is_instance_valid(painter):
			painter.queue_free()


func _on_delivering(table: Dictionary, outcomes: Dictionary) -> void:
	_keep_time()
	if not table.has("runs"):
		return
	var time := _host.clock.seconds()
	var ids: PackedInt64Array = table.runs.id
	var ends: PackedInt32Array = table.runs.end
	var drawn := 0
	var undrawn: Dictionary[int, Ping] = {}
	for pulse in ids.size():
		var ping: Ping = _host.live.table.find(ids[pulse])
		if not ping or drawn == _Painter.MOST_SPHERES:
			continue
		if time < _next_drawing.get(ids[pulse], -INF):
			undrawn[pulse] = ping
			continue
		# Each waits a little differently, so that pings which began together spread over the steps.
		_next_drawing[ids[pulse]] = (
			time + _Painter.LIFETIME * (0.25 + hash(ids[pulse]) % 64 / 160.0)
		)
		drawn += 1
		var painter := _painter_for(ping)
		_draw_pulse(painter, ping)
		var start := ends[pulse - 1] if pulse else 0
		for row in range(start, mini(ends[pulse], start + _LINES_A_STEP - _lines.size())):
			_add_line(painter, ping, table, row, outcomes)
	if undrawn:
		_undrawn.append([table, outcomes, undrawn])


func _draw_pulse(painter: _Painter, ping: Ping) -> void:
	var type: Script = ping.get_script()
	var type_name := _host.types.known_name(type)
	if not _colours.has(type):
		_colours[type] = _Palette.of_type(type_name)
	var is_placed := _LivePings.is_placed(ping)
	painter.add_label(type_name, ping.position if is_placed else null, _colours[type])
	if is_placed:
		painter.add_sphere(ping.position, ping.radius, _colours[type])
		var source := ping.source as Node
		if _Places.has_place(source) and source.is_inside_tree():
			painter.add_line(ping.position, _Places.position_of(source), _Palette.SOURCE)


func _add_line(
	painter: _Painter, ping: Ping, table: Dictionary, row: int, outcomes: Dictionary
) -> void:
	var handler: RefCounted = _host.planning.handlers.entries[table.rows.handler[row]]
	var listener: RefCounted = handler.responder.listener if handler else null
	var is_heard: bool = listener and listener.is_listening
	if is_heard and _LivePings.is_placed(ping) and _Places.has_place(listener.node):
		_lines.append([painter, ping.position, _Places.position_of(listener.node), row, outcomes])


func _on_stepped() -> void:
	# Of a pulse that wasn't drawn, only an answer is news.
	for each in _undrawn:
		for row: int in each[1].keys().slice(0, maxi(_LINES_A_STEP - _lines.size(), 0)):
			var ping: Ping = each[2].get(each[0].runs.end.bsearch(row, false))
			if ping:
				_add_line(_painter_for(ping), ping, each[0], row, each[1])
	_undrawn.clear()
	for line in _lines:
		if is_instance_valid(line[0]):
			line[0].add_line(line[1], line[2], _Palette.of_outcome(line[4].get(line[3], 0)))
	_lines.clear()
	if _host.minds:
		_hand_out_minds()


func _hand_out_minds() -> void:
	for id: int in meters.keys():
		if is_instance_valid(meters[id]):
			meters[id].minds.clear()
		else:
			meters.erase(id)
	for mind: RefCounted in _host.minds.by_node.values():
		if mind.beliefs and mind.is_in_tree:
			var viewport: Viewport = mind.node.get_viewport()
			var id := viewport.get_instance_id()
			if not meters.has(id):
				meters[id] = _MindMeters.new()
				viewport.add_child.call_deferred(meters[id], false, Node.INTERNAL_MODE_BACK)
			meters[id].minds.append(mind)


# Marks from a later time would stay until the clock had caught up with them.
func _on_restored(_seconds: float) -> void:
	_epoch = INF
	_keep_time()


func _keep_time() -> void:
	var time := _host.clock.seconds()
	if _next_drawing.size() > 2 * _host.live.table.count + _Painter.MOST_SPHERES or time < _epoch:
		_next_drawing.clear()
	var begins_anew := time < _epoch or time > _epoch + _EPOCH
	_epoch = time if begins_anew else _epoch
	for world: int in painters.keys():
		if not is_instance_valid(painters[world]):
			painters.erase(world)
			continue
		if begins_anew:
			painters[world].clear()
		painters[world].now = time - _epoch


func _painter_for(ping: Ping) -> _Painter:
	var source := ping.source as Node if _LivePings.is_placed(ping) else null
	var is_2d := _LivePings.is_2d(ping) and _LivePings.is_placed(ping)
	var world := _Places.space_of(source, is_2d)
	if not painters.has(world):
		var painter := _Painter.new(is_2d)
		painter.now = _host.clock.seconds() - _epoch
		painters[world] = painter
		var viewport := source.get_viewport() if source else null
		viewport = viewport if viewport else (Engine.get_main_loop() as SceneTree).root
		viewport.add_child.call_deferred(painter, false, Node.INTERNAL_MODE_BACK)
	return painters[world]
