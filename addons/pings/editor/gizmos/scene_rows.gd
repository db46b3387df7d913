@tool
extends RefCounted
## Tells the core of the edited scene, since nodes don't register in the editor, and asks about it.
##
## Handlers that scripts add can't be known here. So a responder that has a script or lists no type,
## and a listener with no responder and no mind, are taken to answer every type. Nobody misses by
## chance.

const _Actors := preload("../../host/minds/actors.gd")
const _AddedFields := preload("../../host/tables/added_fields.gd")
const _Anchor := preload("../../host/tables/anchor.gd")
const _Bodies := preload("../../host/senses/bodies.gd")
const _Checks := preload("../../protocol/checks.gd")
const _Constants := preload("../../protocol/constants.gd")
const _Eyes := preload("../../host/senses/sight/eyes.gd")
const _Fields := preload("../../protocol/fields.gd")
const _Glow := preload("../../host/senses/lights/glow.gd")
const _Handler := preload("../../host/planning/handler.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Lamp := preload("../../host/senses/lights/lamp.gd")
const _LampReadings := preload("../../host/senses/lights/readings.gd")
const _Listener := preload("../../host/planning/listener.gd")
const _MindSettings := preload("../../host/minds/settings.gd")
const _NodeEntry := preload("../../host/tables/node_entry.gd")
const _Outline := preload("outline.gd")
const _PingFields := preload("../../host/tables/ping_fields.gd")
const _PingTypes := preload("../../host/tables/ping_types.gd")
const _Places := preload("../../host/tables/places.gd")
const _Rays := preload("../../host/senses/rays.gd")
const _Rooms := preload("../../host/senses/rooms.gd")
const _Seats := preload("../../host/minds/seats.gd")
const _Settings := preload("../../protocol/settings.gd")
const _Visible := preload("../../host/senses/sight/visible.gd")
const _Wire := preload("../../bridge/wire.gd")

const PING_ID := 1 << _Constants.INDEX_BITS

# The core knows a row that has changed by its id, so none is used twice.
static var _serial := 0

## By index.
var listeners: Array[Node] = []
## By index. Those whose settings the core finds fault with are left out.
var minds: Array[Node] = []

var _wire: _Wire
var _types: _PingTypes
var _rays := _Rays.new()
# By kind.
var _rows: Dictionary[String, Array] = {}
# By kind, how many of those the core has.
var _sent: Dictionary[String, int] = {}
var _anchor_ids: Dictionary[Node, int] = {}
var _anchored: Dictionary[int, Node] = {}
var _ids: Dictionary[Node, int] = {}
var _glow_ids: Dictionary[Texture2D, int] = {}
var _lamps: Dictionary[int, Node] = {}
var _mind_values: Dictionary[PingMindSettings, Dictionary] = {}
var _answering: Dictionary[Node, bool] = {}
var _guessed_types: Array


## Without [param guesses], what scripts would add answers nothing.
func _init(wire: _Wire, nodes: Array[Node], guesses := true) -> void:
	_wire = wire
	_guessed_types = [Ping] if guesses else []
	wire.queue("Configure", {layer_names = _Settings.layer_names()})
	wire.queue("SetAmbientLight", {level = 1.0})
	_types = _PingTypes.new(wire)
	var lamps := _lamps  # The rays keep the function, which must not keep this object in turn.
	_rays.lamp_of = func(id: int) -> Node: return lamps[id]
	for node in nodes:
		if _Kinds.is_listener(node):
			_add_listener(node)
		elif _Kinds.is_visible_body(node):
			_add_visible(node)
		elif node is PingRoom3D or node is PingRoom2D:
			_ids[node] = _add("Rooms", _Rooms.room_columns(node))
		elif node is PingTeam:
			_add("Members", {anchor = anchor_of(node.get_parent()), team = node.team})
		elif node is PingLight3D or node is PingLight2D:
			_add_lamp(node, node.get_parent())
		elif node is PingNoise3D or node is PingNoise2D:
			var row := _NodeEntry.properties_of(node, "Noises")
			_add("Noises", row.merged({anchor = anchor_of(node)}))
		elif node is PingAmbientLight:
			wire.queue("SetAmbientLight", {level = node.level})
		elif node is PingWall:
			_rays.put_wall(node)
	for node in nodes:
		if node is PingPortal3D or node is PingPortal2D:
			_add("Portals", _Rooms.portal_columns(node, id_of))
		elif node is PingForwarder and node.enabled and _ids.has(_Kinds.listener_above(node)):
			_add_forward(node)
		elif node is PingMind:
			_add_mind(node)
	for listener in listeners:
		if not _answering.has(listener):
			_add_responder(listener, null)


func name_of(listener: Node) -> String:
	var body := _Bodies.body_of(listener)
	var is_own := body == listener or body == EditorInterface.get_edited_scene_root()
	return str(listener.name) if is_own else "%s/%s" % [body.name, listener.name]


## Of a listener, mind or room; 0 for any other node.
func id_of(node: Node) -> int:
	return _ids.get(node, 0)


## Its id. The row is made if need be.
func anchor_of(node: Node) -> int:
	if not _anchor_ids.has(node):
		var is_root := node == EditorInterface.get_edited_scene_root() or not node.is_inside_tree()
		var parent_id := 0 if is_root or not node.get_parent() else anchor_of(node.get_parent())
		_anchor_ids[node] = _add("Anchors", _Anchor.row_of(node, parent_id, true))
		_anchored[_anchor_ids[node]] = node
	return _anchor_ids[node]


## The columns of Emit for a ping at the place of [param at]. [param source] may be null.
func ping_columns(ping: Ping, at: Node, source: Node) -> Dictionary:
	var row := _PingFields.built_in(ping).merged(_AddedFields.columns("Emit", ping))
	row.id = PING_ID
	row.type = _types.id_of(ping.get_script())
	row.source = anchor_of(source) if source else 0
	row.is_2d = at is CanvasItem
	row.space = _Places.space_of(at, row.is_2d)
	row.position = _Places.position_of(at)
	row.radius = _Checks.as_radius(row.radius)
	return _Wire.to_columns([row])


## The same for the sight of the body that a PingVisible belongs to.
func sight_columns(visible: Node) -> Dictionary:
	var sight: PingSight = visible.ping.duplicate() if visible.ping else PingSight.new()
	return ping_columns(_Visible.set_up(sight, visible), visible, _Visible.source_of(visible))


## Queues the rows that the core doesn't have yet.
func put() -> void:
	for kind in _Fields.KINDS:
		var rows: Array[Dictionary] = []
		rows.assign(_rows.get(kind, []).slice(_sent.get(kind, 0)))
		if rows:
			_wire.queue("Put" + kind, _Wire.to_columns(rows))
			_sent[kind] = _rows[kind].size()


## The core's answer, for which this casts the rays; or null if it refused.
func ask(command: String, fields: Dictionary) -> Variant:
	put()
	var reply: Variant = _wire.ask(command, fields)
	while _wire.reply_name == "CastRays":
		reply = _wire.ask("RayHits", cast(reply))
	return reply


## The fields of RayHits, for those of CastRays.
func cast(rays: Dictionary) -> Dictionary:
	# The rays keep these functions, which must not keep this object in turn.
	var anchored := _anchored
	var nodes := listeners
	var source_of := func(id: int) -> Node: return anchored.get(id)
	var listener_of := func(index: int) -> Node: return nodes[index]
	return _rays.cast(rays, source_of, listener_of)


## Whether a node that it may have to cast rays for has left the scene.
func has_lost_a_node() -> bool:
	var is_there := func(node: Variant) -> bool:
		return is_instance_valid(node) and node.is_inside_tree()
	return not (_anchored.values() + _lamps.values()).all(is_there)


## Takes its rows out of the core.
func remove() -> void:
	for kind in _sent:
		var ids := _rows[kind].slice(0, _sent[kind]).map(
			func(row: Dictionary) -> int: return row.id
		)
		_wire.queue("Remove" + kind, {id = PackedInt64Array(ids)})


func _add(kind: String, row: Dictionary) -> int:
	var index: int = _rows.get_or_add(kind, []).size()
	_serial += 1
	row.id = _serial << _Constants.INDEX_BITS | index
	_rows[kind].append(row)
	return row.id


func _add_listener(node: Node) -> void:
	var row := _Listener.row_of(node, anchor_of)
	row.radius = INF if node is PingGlobalListener else _Outline.radius_holder(node).radius
	_ids[node] = _add("Listeners", row)
	listeners.append(node)
	if _Kinds.is_eyes(node):
		_add("Eyes", _Eyes.row_of(node, _ids[node]))
	var is_own := func(part: Node) -> bool: return _Kinds.listener_above(part) == node
	var responders := node.find_children("*", "PingResponder", true, false).filter(is_own)
	for responder: Node in responders:
		_answering[node] = true
		if responder.enabled:
			_add_responder(node, responder)


func _add_mind(node: Node) -> void:
	var own := _Actors.listeners_of(node).filter(id_of)
	var actor := _Actors.of(node)
	var is_2d: bool = (own.filter(_Places.has_place) + [actor])[0] is CanvasItem
	var values := _values_of(node.settings if node.settings else _MindSettings.of_a_guard(is_2d))
	if values.is_empty():
		return
	var body := _Actors.body_of(node, actor)
	var row := values.merged({name = str(body.name), anchor = anchor_of(body), is_2d = is_2d})
	row.erase(&"senses")
	_ids[node] = _add("Minds", row)
	minds.append(node)
	for listener: Node in own:
		_answering[listener] = true
		if node.enabled:
			_add_senses(_ids[node], _seat(listener, node.name), values.senses)


# Empty if the core finds fault with them.
func _values_of(settings: PingMindSettings) -> Dictionary:
	if not _mind_values.has(settings):
		var values := _MindSettings.read(settings)
		var problems: Variant = _wire.ask("AskMindProblems", _MindSettings.question(values))
		_mind_values[settings] = {} if problems == null or problems else values
	return _mind_values[settings]


func _add_senses(mind_id: int, responder_id: int, senses: Array) -> void:
	for sense: Dictionary in senses:
		var handler := _Handler.filters_of(null, _Seats.options_of(sense))
		handler.merge({responder = responder_id, type = _types.id_of(sense.type)})
		var row := {mind = mind_id, handler = _add("Handlers", handler)}
		for field: StringName in _Fields.KINDS.Senses:
			row[field] = sense[field]
		_add("Senses", row)


func _add_visible(node: Node) -> void:
	var row := {visible = _add("Visibles", _Visible.row_of(node)), anchor = anchor_of(node)}
	row.source = anchor_of(_Visible.source_of(node))
	row.type = _types.id_of(_Visible.type_of(node))
	for point in _Visible.positions_of(node):
		_add("BodyPoints", row.merged({offset = point - _Places.position_of(node)}))


func _add_lamp(node: Node, light: Node) -> void:
	if _LampReadings.trouble(light, node is Node2D):
		return
	var texture: Texture2D = light.texture if light is PointLight2D else null
	if texture and not _glow_ids.has(texture):
		_glow_ids[texture] = _add("Glows", _Glow.row_of(texture))
	var row := _Lamp.row_of(node, light).merged({glow = _glow_ids[texture] if texture else 0})
	_lamps[_add("Lights", row)] = node


# Returns the id of a new responder.
func _seat(listener: Node, responder_name: String) -> int:
	var rank: int = _rows.get("Responders", []).size()
	return _add("Responders", {name = responder_name, listener = _ids[listener], rank = rank})


func _add_responder(listener: Node, node: Node) -> void:
	var id := _seat(listener, node.name if node else &"A script")
	var is_codeless: bool = node and node.get_script() in [PingResponder, PingMemory]
	var types: Array = node.ping_types if is_codeless and node.ping_types else _guessed_types
	for type_id in _type_ids(types):
		var filters := _Handler.filters_of(node, {by_chance = false})
		_add("Handlers", filters.merged({responder = id, type = type_id}))


func _add_forward(forwarder: Node) -> void:
	var row := {
		listener = _ids[_Kinds.listener_above(forwarder)],
		targets = PackedInt64Array(_Outline.targets_of(forwarder).map(id_of)),
		types = _type_ids(forwarder.ping_types),
		shields = forwarder.shields,
	}
	_add("Forwards", row)


func _type_ids(types: Array) -> PackedInt64Array:
	return PackedInt64Array(types.filter(_PingTypes.is_type).map(_types.id_of))
