@tool
extends RefCounted
## Tells the core of the edited scene for one preview, since nodes don't register in the editor.
##
## Handlers that scripts add can't be known here. So a responder that has a script or lists no type,
## and a listener with no responder, are taken to answer every type. Nobody misses by chance.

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
const _NodeEntry := preload("../../host/tables/node_entry.gd")
const _Outline := preload("outline.gd")
const _PingFields := preload("../../host/tables/ping_fields.gd")
const _PingTypes := preload("../../host/tables/ping_types.gd")
const _Places := preload("../../host/tables/places.gd")
const _Rays := preload("../../host/senses/rays.gd")
const _Rooms := preload("../../host/senses/rooms.gd")
const _Visible := preload("../../host/senses/sight/visible.gd")
const _Wire := preload("../../bridge/wire.gd")

const _PING_ID := 1 << _Constants.INDEX_BITS

# The core knows a row that has changed by its id, so none is used twice.
static var _serial := 0

## By index.
var listeners: Array[Node] = []

var _wire: _Wire
var _types: _PingTypes
var _rays := _Rays.new()
# By kind.
var _rows: Dictionary[String, Array] = {}
var _anchor_ids: Dictionary[Node, int] = {}
var _ids: Dictionary[Node, int] = {}
var _glow_ids: Dictionary[Texture2D, int] = {}
var _lamps: Dictionary[int, Node] = {}
var _ping := {}


func _init(wire: _Wire, nodes: Array[Node]) -> void:
	_wire = wire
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
			_add("Members", {anchor = _anchor_of(node.get_parent()), team = node.team})
		elif node is PingLight3D or node is PingLight2D:
			_add_lamp(node, node.get_parent())
		elif node is PingNoise3D or node is PingNoise2D:
			var row := _NodeEntry.properties_of(node, "Noises")
			_add("Noises", row.merged({anchor = _anchor_of(node)}))
		elif node is PingAmbientLight:
			wire.queue("SetAmbientLight", {level = node.level})
		elif node is PingWall:
			_rays.put_wall(node)
	for node in nodes:
		if node is PingPortal3D or node is PingPortal2D:
			_add("Portals", _Rooms.portal_columns(node, _id_of))
		elif node is PingForwarder and node.enabled and _ids.has(_Kinds.listener_above(node)):
			_add_forward(node)


func name_of(listener: Node) -> String:
	var body := _Bodies.body_of(listener)
	var is_own := body == listener or body == EditorInterface.get_edited_scene_root()
	return str(listener.name) if is_own else "%s/%s" % [body.name, listener.name]


## The core's answer, or null if it refused. Call it once.
func preview(ping: Ping, emitter: Node, source: Node) -> Variant:
	var row := _PingFields.built_in(ping).merged(_AddedFields.columns("Emit", ping))
	row.id = _PING_ID
	row.type = _types.id_of(ping.get_script())
	row.source = _anchor_of(source)
	row.is_2d = emitter is CanvasItem
	row.space = _Places.space_of(emitter, row.is_2d)
	row.position = _Places.position_of(emitter)
	row.radius = _Checks.as_radius(row.radius)
	for kind in _Fields.KINDS:
		var rows: Array[Dictionary] = Array(_rows.get(kind, []), TYPE_DICTIONARY, "", null)
		if rows:
			_wire.queue("Put" + kind, _Wire.to_columns(rows))
	var source_of := func(_id: int) -> Node: return source
	var nodes := listeners
	var listener_of := func(index: int) -> Node: return nodes[index]
	_ping = _Wire.to_columns([row])
	var reply: Variant = _wire.ask("AskPreview", {ping = _ping})
	while _wire.reply_name == "CastRays":
		reply = _wire.ask("RayHits", _rays.cast(reply, source_of, listener_of))
	return reply


## The same for the body that a PingVisible belongs to.
func preview_sight(visible: Node) -> Variant:
	var sight: PingSight = visible.ping.duplicate() if visible.ping else PingSight.new()
	return preview(_Visible.set_up(sight, visible), visible, _Visible.source_of(visible))


## After a preview: the points of a sound's ways, by the index of each listener.
func ways(most: int) -> Dictionary:
	var found: Variant = _wire.ask("AskWays", {ping = _PING_ID, most = most})
	return found if found else {}


## After a preview: the patch that a sound reaches, or null.
func area(most: int) -> Variant:
	return _wire.ask("AskArea", {ping = _ping, most = most})


## Takes its rows out of the core.
func remove() -> void:
	for kind in _rows:
		var ids := _rows[kind].map(func(row: Dictionary) -> int: return row.id)
		_wire.queue("Remove" + kind, {id = PackedInt64Array(ids)})


func _add(kind: String, row: Dictionary) -> int:
	var index: int = _rows.get_or_add(kind, []).size()
	_serial += 1
	row.id = _serial << _Constants.INDEX_BITS | index
	_rows[kind].append(row)
	return row.id


func _id_of(node: Node) -> int:
	return _ids.get(node, 0)


func _anchor_of(node: Node) -> int:
	if not _anchor_ids.has(node):
		var is_root := node == EditorInterface.get_edited_scene_root() or not node.is_inside_tree()
		var parent_id := 0 if is_root or not node.get_parent() else _anchor_of(node.get_parent())
		_anchor_ids[node] = _add("Anchors", _Anchor.row_of(node, parent_id, true))
	return _anchor_ids[node]


func _add_listener(node: Node) -> void:
	var row := _Listener.row_of(node, _anchor_of)
	row.radius = INF if node is PingGlobalListener else _Outline.radius_holder(node).radius
	_ids[node] = _add("Listeners", row)
	listeners.append(node)
	if _Kinds.is_eyes(node):
		_add("Eyes", _Eyes.row_of(node, _ids[node]))
	var is_own := func(part: Node) -> bool: return _Kinds.listener_above(part) == node
	var responders := node.find_children("*", "PingResponder", true, false).filter(is_own)
	for responder: Node in responders:
		if responder.enabled:
			_add_responder(_ids[node], responder)
	if responders.is_empty():
		_add_responder(_ids[node], null)


func _add_visible(node: Node) -> void:
	var row := {visible = _add("Visibles", _Visible.row_of(node)), anchor = _anchor_of(node)}
	row.source = _anchor_of(_Visible.source_of(node))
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


func _add_responder(listener_id: int, node: Node) -> void:
	var rank: int = _rows.get("Responders", []).size()
	var id := _add("Responders", {listener = listener_id, rank = rank})
	var is_codeless: bool = node and node.get_script() in [PingResponder, PingMemory]
	for type_id in _type_ids(node.ping_types if is_codeless and node.ping_types else [Ping]):
		var filters := _Handler.filters_of(node, {by_chance = false})
		_add("Handlers", filters.merged({responder = id, type = type_id}))


func _add_forward(forwarder: Node) -> void:
	var row := {
		listener = _ids[_Kinds.listener_above(forwarder)],
		targets = PackedInt64Array(_Outline.targets_of(forwarder).map(_id_of)),
		types = _type_ids(forwarder.ping_types),
		shields = forwarder.shields,
	}
	_add("Forwards", row)


func _type_ids(types: Array) -> PackedInt64Array:
	return PackedInt64Array(types.filter(_PingTypes.is_type).map(_types.id_of))
