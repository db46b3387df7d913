extends RefCounted
## Draws each pulse over the game, with lines to its source and its responders, and minds' meters.

const _GroundMarks := preload("ground_marks.gd")
const _Host := preload("../host/host.gd")
const _LivePings := preload("../host/timing/live_pings.gd")
const _MindMeters := preload("mind_meters.gd")
const _NodeMarks := preload("node_marks.gd")
const _Painter := preload("painter.gd")
const _Palette := preload("palette.gd")
const _Places := preload("../host/tables/places.gd")

# The Compatibility renderer keeps a mark's time in a half float, so painters count from this often.
const _EPOCH := 30.0
const _LINES_A_STEP := 500
# The core looks for these again, with their corners.
const _WAYS_A_STEP := 32
const _SOUNDS_A_STEP := 4

## By world. Each lives in a viewport that shows that world, and goes with it.
var painters: Dictionary[int, Variant] = {}
var nodes: _NodeMarks
var ground: _GroundMarks
## By the instance id of the viewport that each lives in.
var meters: Dictionary[int, Variant] = {}

var _host: _Host
var _colours: Dictionary[Script, Color] = {}
var _epoch := 0.0
# By id. A ping that pulses on every step is drawn only before its last picture fades.
var _next_drawing: Dictionary[int, float] = {}
# Each has a table, its outcomes, and by their index the pulses that were passed over.
var _undrawn: Array[Array] = []
# Lines wait for their answers. Each has its painter, its points, its row and the table's outcomes.
var _lines: Array[Array] = []
var _ways_left := _WAYS_A_STEP
var _sounds_left := _SOUNDS_A_STEP


func _init(host: _Host) -> void:
	_host = host
	nodes = _NodeMarks.new(host.tables)
	ground = _GroundMarks.new(host)
	host.stepper.delivering.connect(_on_delivering)
	host.tables.stepped.connect(_on_stepped)
	host.restored.connect(_on_restored)


func close() -> void:
	nodes.close()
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
		var ways := _ways_of(painter, ping, ids[pulse])
		var minds_ways := ways.duplicate()
		for row in range(start, mini(ends[pulse], start + _LINES_A_STEP - _lines.size())):
			_add_line(painter, ping, table, row, outcomes, ways)
			minds_ways.erase(table.rows.head[row])
		for way: PackedVector3Array in minds_ways.values():
			_lines.append([painter, way, -1, outcomes])
	if undrawn:
		_undrawn.append([table, outcomes, undrawn])


func _draw_pulse(painter: _Painter, ping: Ping) -> void:
	var type: Script = ping.get_script()
	var type_name := _host.types.known_name(type)
	if not _colours.has(type):
		_colours[type] = _Palette.of_type(type_name)
	var is_placed := _LivePings.is_placed(ping)
	var at: Variant = ping.position if is_placed else null
	painter.add_label(type_name, at, _colours[type], _LivePings.id_of(ping))
	if is_placed:
		var add_sphere := painter.add_sphere.bind(ping.position, ping.radius, _colours[type])
		if _goes_round(ping) and painter.shows(ping.position, ping.radius):
			ground.add_sound(painter, _space_of(ping), ping, add_sphere)
		else:
			add_sphere.call()
		if ping is PingScent:
			ground.watch_trails(painter, _space_of(ping))
		var source := ping.source as Node
		if _Places.has_place(source) and source.is_inside_tree():
			painter.add_line(ping.position, _Places.position_of(source), _Palette.SOURCE)


# By the index of each listener that heard it, minds' included.
func _ways_of(painter: _Painter, ping: Ping, id: int) -> Dictionary:
	if not (_goes_round(ping) and _ways_left and _sounds_left):
		return {}
	if not painter.shows(ping.position, ping.radius):
		return {}
	var ways: Variant = _host.wire.ask("AskWays", {ping = id, most = _ways_left})
	_sounds_left -= 1
	_ways_left -= ways.size() if ways else 0
	return ways if ways else {}


func _add_line(
	painter: _Painter, ping: Ping, table: Dictionary, row: int, outcomes: Dictionary, ways := {}
) -> void:
	var handler: RefCounted = _host.planning.handlers.entries[table.rows.handler[row]]
	var listener: RefCounted = handler.responder.listener if handler else null
	var is_heard: bool = listener and listener.is_listening
	if not (is_heard and _LivePings.is_placed(ping) and _Places.has_place(listener.node)):
		return
	var way := PackedVector3Array([ping.position])
	var origin: Vector3 = table.rows.origin[row] if table.rows.has("origin") else ping.position
	if ways.has(table.rows.head[row]):
		way = ways[table.rows.head[row]].duplicate()
	elif ping is PingScent:
		way[0] = origin
	elif origin != ping.position:
		way.append(origin)
	var end := _Places.position_of(listener.node)
	if not way[-1].is_equal_approx(end):
		way.append(end)
	_lines.append([painter, way, row, outcomes])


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
			line[0].add_way(line[1], _Palette.of_outcome(line[3].get(line[2], 0)))
	_lines.clear()
	_ways_left = _WAYS_A_STEP
	_sounds_left = _SOUNDS_A_STEP
	_keep_time()
	if _host.minds:
		_hand_out_minds()
	ground.update()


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
			var head: Node = mind.head() if meters[id].minds.size() == 1 else null
			if head:
				var is_2d := head is CanvasItem
				ground.watch_searches(_painter_in(head, is_2d), _Places.space_of(head, is_2d))


# Marks from a later time would stay until the clock had caught up with them.
func _on_restored(_seconds: float) -> void:
	_epoch = INF
	ground.start_over()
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


static func _goes_round(ping: Ping) -> bool:
	return ping is PingSound and ping.goes_round and ping.occluded and _LivePings.is_placed(ping)


# Of one that is placed.
static func _space_of(ping: Ping) -> int:
	return _Places.space_of(ping.source, _LivePings.is_2d(ping))


func _painter_for(ping: Ping) -> _Painter:
	var is_placed := _LivePings.is_placed(ping)
	return _painter_in(
		ping.source as Node if is_placed else null, _LivePings.is_2d(ping) and is_placed
	)


# That of a node's world.
func _painter_in(source: Node, is_2d: bool) -> _Painter:
	var world := _Places.space_of(source, is_2d)
	if not painters.has(world):
		var painter := _Painter.new(is_2d)
		painter.now = _host.clock.seconds() - _epoch
		painters[world] = painter
		var viewport := source.get_viewport() if source else null
		viewport = viewport if viewport else (Engine.get_main_loop() as SceneTree).root
		viewport.add_child.call_deferred(painter, false, Node.INTERNAL_MODE_BACK)
	return painters[world]
