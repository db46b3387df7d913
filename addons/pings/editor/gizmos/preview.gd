@tool
extends "../viewport_picture.gd"
## Shows who would hear the selected emitter or see the selected body, and how strongly. The core
## decides, as in a game.

const _EditorEngine := preload("../editor_engine.gd")
const _Emitter := preload("../../host/emitter.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Outline := preload("outline.gd")
const _Places := preload("../../host/tables/places.gd")
const _SceneRows := preload("scene_rows.gd")

const _FAINT := Color(1.0, 0.45, 0.35)
const _LOUD := Color(0.4, 1.0, 0.45)

var _engine := _EditorEngine.new()


## With no emitter it shows nothing. [param nodes] are all of the scene's.
func show_for(emitter: Node, nodes: Array[Node]) -> void:
	clear()
	if not emitter:
		return
	var marks := painter(emitter is CanvasItem)
	var at := _Places.position_of(emitter)
	var wire := _engine.wire()
	if not wire:
		marks.add_label("No preview. " + _EditorEngine.absence(), at, _FAINT)
		return
	var scene := _SceneRows.new(wire, nodes)
	var is_seen := _Kinds.is_visible_body(emitter)
	var rows: Variant = (
		scene.preview_sight(emitter)
		if is_seen
		else scene.preview(emitter.ping, emitter, _Emitter.source_of(emitter))
	)
	if rows == null:
		marks.add_label("No preview: " + wire.refusal, at, _FAINT)
		return
	# The painter keeps its newest labels, and the nearest listeners matter most.
	for row in range(rows.listener.size() - 1, -1, -1):
		var listener := scene.listeners[rows.listener[row]]
		var colour := _FAINT.lerp(_LOUD, rows.attenuation[row])
		var text := "%s %d%%" % [scene.name_of(listener), roundi(100 * rows.attenuation[row])]
		var to: Variant = _Places.position_of(listener) if _Places.has_place(listener) else null
		marks.add_label(text, to, colour)
		if to != null and rows.forwarder[row] < 0:
			marks.add_line(at, rows.origin[row], colour)
			marks.add_line(rows.origin[row], to, colour)
	var verb := "Seen" if is_seen else "Heard"
	marks.add_label("%s by %d" % [verb, rows.listener.size()], at, _Outline.EMITTER)
