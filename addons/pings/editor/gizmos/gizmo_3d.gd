@tool
extends EditorNode3DGizmoPlugin
## Shows outlines in the 3D viewport.

const _Handle := preload("handle.gd")
const _Outline := preload("outline.gd")
const _ZoneLines := preload("../../debug/zone_lines.gd")

const _SNAP := 0.01


func _init() -> void:
	create_handle_material("handles")
	for colour: Color in _Outline.COLOURS + _ZoneLines.COLOURS + [_ZoneLines.POINT]:
		# Godot's own gizmo materials all but hide what isn't selected.
		var material := StandardMaterial3D.new()
		material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
		material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
		material.disable_fog = true
		material.albedo_color = Color(colour, 0.7)
		add_material(colour.to_html(), material)


func _get_gizmo_name() -> String:
	return "Pings"


func _has_gizmo(node: Node3D) -> bool:
	return _Outline.has_outline(node)


func _redraw(gizmo: EditorNode3DGizmo) -> void:
	gizmo.clear()
	var node := gizmo.get_node_3d()
	if not node.is_inside_tree() or not node.global_basis.determinant():
		return
	var outline := _Outline.new(node)
	var to_local := node.global_transform.affine_inverse()
	for colour in outline.lines:
		gizmo.add_lines(to_local * outline.lines[colour], get_material(colour.to_html(), gizmo))
		if node.owner == EditorInterface.get_edited_scene_root():
			gizmo.add_collision_segments(to_local * outline.lines[colour])
	var places := outline.handles.map(func(handle: _Handle) -> Vector3: return handle.place())
	if places:
		gizmo.add_handles(to_local * PackedVector3Array(places), get_material("handles", gizmo), [])


func _get_handle_name(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> String:
	return _handle(gizmo, id).property.capitalize()


func _get_handle_value(gizmo: EditorNode3DGizmo, id: int, _secondary: bool) -> Variant:
	return _handle(gizmo, id).value()


func _set_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, camera: Camera3D, point: Vector2
) -> void:
	var handle := _handle(gizmo, id)
	var eye := camera.project_ray_origin(point)
	var goal: Variant = handle.point_under(eye, camera.project_ray_normal(point))
	if goal != null:
		handle.drag_to(goal, _SNAP)
	gizmo.get_node_3d().update_gizmos()


func _commit_handle(
	gizmo: EditorNode3DGizmo, id: int, _secondary: bool, before: Variant, cancel: bool
) -> void:
	_handle(gizmo, id).end_drag(before, cancel)
	gizmo.get_node_3d().update_gizmos()


func _handle(gizmo: EditorNode3DGizmo, id: int) -> _Handle:
	return _Outline.new(gizmo.get_node_3d()).handles[id]
