@tool
extends Timer
## Keeps the outlines of the edited scene, and the preview of what is selected, up to date.

const _Gizmo2D := preload("gizmo_2d.gd")
const _Gizmo3D := preload("gizmo_3d.gd")
const _Kinds := preload("../../host/tables/node_kinds.gd")
const _Outline := preload("outline.gd")
const _Preview := preload("preview.gd")

const _REFRESH_SECONDS := 0.1

var canvas := _Gizmo2D.new()
var preview := _Preview.new()

var _plugin: EditorPlugin
var _spatial := _Gizmo3D.new()
var _is_stale := true
var _selection_seen := []


func _init(plugin: EditorPlugin) -> void:
	_plugin = plugin
	canvas.dragged.connect(plugin.update_overlays)
	timeout.connect(_refresh_if_stale)
	add_child(preview)


func _enter_tree() -> void:
	_plugin.add_node_3d_gizmo_plugin(_spatial)
	_plugin.set_force_draw_over_forwarding_enabled()
	_plugin.scene_changed.connect(_go_stale.unbind(1))
	_plugin.scene_changed.connect(preview.forget_maps.unbind(1))
	EditorInterface.get_editor_undo_redo().version_changed.connect(_go_stale)
	EditorInterface.get_editor_undo_redo().history_changed.connect(_go_stale)
	ProjectSettings.settings_changed.connect(_go_stale)
	start(_REFRESH_SECONDS)


func _exit_tree() -> void:
	_plugin.remove_node_3d_gizmo_plugin(_spatial)


func _refresh_if_stale() -> void:
	var began := Time.get_ticks_msec()
	var selected := EditorInterface.get_selection().get_selected_nodes()
	# A drag changes no history until it ends.
	var selection := selected.map(_look_of)
	if _is_stale or selection != _selection_seen:
		if _is_stale or not _is_lone_drag(selected):
			preview.note_edit()
		_is_stale = false
		_selection_seen = selection
		_refresh(selected)
	else:
		preview.go_on()
	# In a big scene, refreshing takes no more than a fifth of the editor's time.
	var took := (Time.get_ticks_msec() - began) / 1000.0
	start(clampf(5 * took, _REFRESH_SECONDS, 10 * _REFRESH_SECONDS))


func _go_stale() -> void:
	_is_stale = true


# Whether only the emitter is being dragged, which leaves the maps as they are.
func _is_lone_drag(selected: Array[Node]) -> bool:
	if selected.size() != 1 or _selection_seen.size() != 1 or selected[0].get_child_count():
		return false
	return _selection_seen[0][0] == selected[0].get_instance_id() and _has_preview(selected[0])


func _look_of(node: Node) -> Array:
	var radius: float = node.ping.radius if _Kinds.is_placed_emitter(node) and node.ping else 0.0
	return [node.get_instance_id(), node.get(&"global_transform"), radius]


func _refresh(selected: Array[Node]) -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var nodes: Array[Node] = []
	if scene:
		nodes.append(scene)
		nodes.append_array(scene.find_children("*", "", true, false))
	canvas.nodes = nodes.filter(_Outline.has_outline)
	for node in canvas.nodes:
		if node is Node3D:
			node.update_gizmos()
		if _Kinds.is_placed_emitter(node):
			node.update_configuration_warnings()
	var emitters := selected.filter(_has_preview).filter(nodes.has)
	preview.show_for(emitters[0] if emitters else null, nodes)
	_plugin.update_overlays()


func _has_preview(node: Node) -> bool:
	return _Kinds.is_visible_body(node) or _Kinds.is_placed_emitter(node) and node.ping != null
