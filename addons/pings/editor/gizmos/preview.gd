@tool
extends "../viewport_picture.gd"
## Shows who would hear the selected emitter or see the selected body, and how strongly; why the
## others wouldn't; and of a sound, its ways and its area. The core decides, as in a game.

## [member verdicts] has been replaced.
signal answered

const _EditorEngine := preload("../editor_engine.gd")
const _Emitter := preload("../../host/emitter.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Layout := preload("../../debug/labels/layout.gd")
const _Outline := preload("outline.gd")
const _Palette := preload("../../debug/palette.gd")
const _Patches := preload("../../debug/patches.gd")
const _Places := preload("../../host/tables/places.gd")
const _SceneMaps := preload("scene_maps.gd")
const _SceneRows := preload("scene_rows.gd")
const _Verdicts := preload("verdicts.gd")

const _MOST_PLACES := 3000
const _MOST_WAYS := 256
# The first are few, since a drag waits for them.
const _EXPLAINED_AT_ONCE := 12
const _EXPLAINED_LATER := 48
# It shows on the area, over a white level as over a dark one.
const _WAY := Color(0.0, 0.45, 1.0)
const _CUT := "Only the nearest %d places are shaded"

## Null while there is no preview.
var verdicts: _Verdicts

var _engine := _EditorEngine.new()
# Null until the first preview.
var _maps: _SceneMaps
var _are_maps_stale := false
# Null unless the core has its rows.
var _scene: _SceneRows
var _is_2d := false
var _at: Vector3
var _is_cut := false


func _notification(what: int) -> void:
	if what == NOTIFICATION_EXIT_TREE:
		forget_maps()


## More may have changed than the emitter's place and radius.
func note_edit() -> void:
	_are_maps_stale = true


func forget_maps() -> void:
	_remove_scene()
	if _maps:
		_maps.close()
		_maps = null


## With no emitter it shows nothing. [param nodes] are all of the scene's.
func show_for(emitter: Node, nodes: Array[Node]) -> void:
	clear()
	_remove_scene()
	verdicts = null
	if emitter:
		_is_2d = emitter is CanvasItem
		_at = _Places.position_of(emitter)
		var trouble := _answer(emitter, nodes)
		if trouble:
			painter(_is_2d).add_label("No preview. " + trouble, _at, _Palette.FAINT)
	answered.emit()


## Explains more of the misses, while nothing has changed.
func go_on() -> void:
	if _scene and (verdicts == null or verdicts.is_whole() or _scene.has_lost_a_node()):
		_remove_scene()
	elif _scene:
		verdicts.explain_more(_EXPLAINED_LATER)
		_draw_labels()


# Returns what went wrong, or nothing.
func _answer(emitter: Node, nodes: Array[Node]) -> String:
	var wire := _engine.wire()
	if not wire:
		return _EditorEngine.absence()
	if not (_maps and _maps.fits(wire, nodes)):
		forget_maps()
		_maps = _SceneMaps.new(wire, nodes)
	elif _are_maps_stale:
		_maps.catch_up(nodes)
	_are_maps_stale = false
	_scene = _SceneRows.new(wire, nodes)
	var is_seen := _Kinds.is_visible_body(emitter)
	var ping := (
		_scene.sight_columns(emitter)
		if is_seen
		else _scene.ping_columns(emitter.ping, emitter, _Emitter.source_of(emitter))
	)
	var rows: Variant = _scene.ask("AskPreview", {ping = ping})
	if rows == null:
		return wire.refusal
	verdicts = _Verdicts.new(_scene, ping, is_seen or emitter.ping is PingSight, rows)
	_draw_ways(ping, rows, emitter.ping is PingSound)
	if not verdicts.is_whole():
		verdicts.explain_more(_EXPLAINED_AT_ONCE)
	_draw_labels()
	return ""


func _draw_ways(ping: Dictionary, rows: Dictionary, is_sound: bool) -> void:
	var marks := painter(_is_2d)
	var question := {ping = _SceneRows.PING_ID, most = _MOST_WAYS}
	var ways: Variant = _scene.ask("AskWays", question) if is_sound else null
	question = {ping = ping, most = _MOST_PLACES}
	var area: Variant = _scene.ask("AskArea", question) if is_sound else null
	marks.patches.put(&"area", area, _Patches.AREA)
	for row: int in rows.listener.size():
		var heard := verdicts.rows[row]
		if heard.place != null and rows.forwarder[row] < 0:
			var way: Variant = ways.get(rows.listener[row]) if ways else null
			marks.add_way(
				way if way else [_at, rows.origin[row], heard.place], _WAY if area else heard.colour
			)
	_is_cut = area != null and area.is_cut


func _draw_labels() -> void:
	var marks := painter(_is_2d)
	marks.clear_labels()
	marks.add_label(verdicts.summary, _at, _Outline.EMITTER)
	if _is_cut:
		marks.add_label(_CUT % _MOST_PLACES, _at, _Palette.FAINT)
	# Where room is short, the nearest of both kinds get it.
	var kinds := [verdicts.rows.slice(0, verdicts.heard), verdicts.rows.slice(verdicts.heard)]
	for row: Dictionary in _Layout.in_turns(kinds):
		var text := "" if row.is_bystander else _Verdicts.text_of(row)
		marks.add_label(text, row.place, row.colour).detail = row.sentence


func _remove_scene() -> void:
	if _scene:
		_scene.remove()
		_scene = null
