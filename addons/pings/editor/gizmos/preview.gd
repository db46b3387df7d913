@tool
extends "../viewport_picture.gd"
## Shows who would hear the selected emitter or see the selected body, and how strongly; and of a
## sound, its ways and its area. The core decides, as in a game.

const _EditorEngine := preload("../editor_engine.gd")
const _Emitter := preload("../../host/emitter.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Outline := preload("outline.gd")
const _Palette := preload("../../debug/palette.gd")
const _Patches := preload("../../debug/patches.gd")
const _Places := preload("../../host/tables/places.gd")
const _SceneMaps := preload("scene_maps.gd")
const _SceneRows := preload("scene_rows.gd")

const _MOST_PLACES := 3000
const _MOST_WAYS := 256
# It shows on the area, over a white level as over a dark one.
const _WAY := Color(0.0, 0.45, 1.0)
const _CUT := "Only the nearest %d places are shaded"

var _engine := _EditorEngine.new()
# Null until the first preview.
var _maps: _SceneMaps
var _are_maps_stale := false


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		forget_maps()


## More may have changed than the emitter's place and radius.
func note_edit() -> void:
	_are_maps_stale = true


func forget_maps() -> void:
	if _maps:
		_maps.close()
		_maps = null


## With no emitter it shows nothing. [param nodes] are all of the scene's.
func show_for(emitter: Node, nodes: Array[Node]) -> void:
	clear()
	if not emitter:
		return
	var marks := painter(emitter is CanvasItem)
	var at := _Places.position_of(emitter)
	var wire := _engine.wire()
	if not wire:
		marks.add_label("No preview. " + _EditorEngine.absence(), at, _Palette.FAINT)
		return
	if not (_maps and _maps.fits(wire, nodes)):
		forget_maps()
		_maps = _SceneMaps.new(wire, nodes)
	elif _are_maps_stale:
		_maps.catch_up(nodes)
	_are_maps_stale = false
	var scene := _SceneRows.new(wire, nodes)
	var ping := (
		scene.sight_columns(emitter)
		if _Kinds.is_visible_body(emitter)
		else scene.ping_columns(emitter.ping, emitter, _Emitter.source_of(emitter))
	)
	var rows: Variant = scene.ask("AskPreview", {ping = ping})
	if rows == null:
		marks.add_label("No preview: " + wire.refusal, at, _Palette.FAINT)
	else:
		_draw_answer(emitter, scene, ping, rows)
	scene.remove()


func _draw_answer(emitter: Node, scene: _SceneRows, ping: Dictionary, rows: Dictionary) -> void:
	var marks := painter(emitter is CanvasItem)
	var at := _Places.position_of(emitter)
	var ways: Variant = {}
	var area: Variant = null
	if emitter.ping is PingSound:
		ways = scene.ask("AskWays", {ping = _SceneRows.PING_ID, most = _MOST_WAYS})
		ways = ways if ways else {}
		area = scene.ask("AskArea", {ping = ping, most = _MOST_PLACES})
	marks.patches.put(&"area", area, _Patches.AREA)
	for row: int in rows.listener.size():
		var listener := scene.listeners[rows.listener[row]]
		var colour := _Palette.FAINT.lerp(_Palette.LOUD, rows.attenuation[row])
		var text := "%s %d%%" % [scene.name_of(listener), roundi(100 * rows.attenuation[row])]
		var to: Variant = _Places.position_of(listener) if _Places.has_place(listener) else null
		marks.add_label(text, to, colour)
		if to != null and rows.forwarder[row] < 0:
			var way: PackedVector3Array = ways.get(rows.listener[row], [at, rows.origin[row], to])
			marks.add_way(way, _WAY if area else colour)
	if area and area.is_cut:
		marks.add_label(_CUT % _MOST_PLACES, at, _Palette.FAINT)
	var verb := "Seen" if _Kinds.is_visible_body(emitter) else "Heard"
	marks.add_label("%s by %d" % [verb, rows.listener.size()], at, _Outline.EMITTER)
