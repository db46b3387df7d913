@tool
extends CanvasLayer
## Draws spheres, lines, patches and labels in its viewport's 3D or 2D world.
##
## Spheres and lines are each one MultiMesh, in which new ones replace the oldest. The shader fades
## them by [member now], so a frame costs nothing for those that are already there.

const _Board := preload("labels/board.gd")
const _Caption := preload("labels/caption.gd")
const _Layout := preload("labels/layout.gd")
const _Patches := preload("patches.gd")

const LIFETIME := 0.6
const MOST_SPHERES := 2048
const MOST_LINES := 8192
# In a game, where a flood of one type must not push out the label of a rare one.
const _MOST_OF_A_TEXT := 32

## In seconds.
var now := 0.0:
	set(value):
		now = value
		_material.set_shader_parameter(&"now", value)
		patches.set_time(value)
var patches: _Patches
var sphere_count := 0
var line_count := 0
## In the order in which they get room: as they were added, but each text in turn.
var labels: Array:
	get:
		return _Layout.in_turns(_labels.values().map(_values_of))
## Null outside the tree.
var board: _Board

var _is_2d: bool
# The editor's pictures are still: the shader draws in full what is stamped later than `now`.
var _lead := 1.0 if Engine.is_editor_hint() else 0.0
var _material := ShaderMaterial.new()
var _spheres: MultiMesh
var _lines: MultiMesh
# By text, and then by key.
var _labels: Dictionary[String, Dictionary] = {}


func _init(is_2d: bool) -> void:
	_is_2d = is_2d
	layer = 127
	process_mode = Node.PROCESS_MODE_ALWAYS
	follow_viewport_enabled = is_2d
	_material.shader = preload("marks_2d.gdshader") if is_2d else preload("marks_3d.gdshader")
	_material.set_shader_parameter(&"lifetime", LIFETIME)
	var ball: PrimitiveMesh = QuadMesh.new() if is_2d else SphereMesh.new()
	var shape := {
		size = Vector2(2, 2), radius = 1.0, height = 2.0, radial_segments = 32, rings = 12
	}
	for property: String in shape:
		ball.set(property, shape[property])
	patches = _Patches.new(is_2d)
	add_child(patches)
	_spheres = _add_multimesh(ball, MOST_SPHERES)
	_lines = _add_multimesh(_unit_line(), MOST_LINES)


func _enter_tree() -> void:
	board = _Board.of(get_viewport())
	board.join(_labels_on_screen)


func _exit_tree() -> void:
	board.leave(_labels_on_screen)
	board = null


func _process(_delta: float) -> void:
	if _labels and not Engine.is_editor_hint():  # The camera may have moved.
		board.redraw()


func add_sphere(at: Vector3, radius: float, colour: Color) -> void:
	if radius < INF:
		_put(_spheres, sphere_count, Transform3D(Basis.IDENTITY * radius, at), colour)
		sphere_count += 1


func add_line(from: Vector3, to: Vector3, colour: Color) -> void:
	var along := to - from
	_put(_lines, line_count, Transform3D(along, Vector3.UP, Vector3.BACK, from), colour)
	line_count += 1


func add_way(points: PackedVector3Array, colour: Color) -> void:
	for leg in points.size() - 1:
		add_line(points[leg], points[leg + 1], colour)


## Whether any of a sphere may be on the screen.
func shows(at: Vector3, radius: float) -> bool:
	if not is_inside_tree():
		return true
	if _is_2d:
		var viewport := get_viewport()
		var seen := viewport.canvas_transform.affine_inverse() * viewport.get_visible_rect()
		return radius == INF or seen.grow(radius).has_point(Vector2(at.x, at.y))
	var camera := get_viewport().get_camera_3d()
	var is_beyond := func(side: Plane) -> bool: return side.distance_to(at) > radius
	return not (camera and camera.get_frustum().any(is_beyond))


## With null for [param at] it is listed at the screen's edge. It takes the place of any with the
## same text and [param key], unless that is 0.
func add_label(text: String, at: Variant, colour: Color, key := 0) -> _Caption:
	var label := _Caption.new(text, colour)
	label.place = at
	label.time = now
	var alike: Dictionary = _labels.get_or_add(text, {})
	alike[key if key else label] = label
	if alike.size() > _MOST_OF_A_TEXT and not Engine.is_editor_hint():
		for oldest: Variant in alike:
			alike.erase(oldest)
			break
	if board:
		board.redraw()
	return label


func clear() -> void:
	sphere_count = 0
	line_count = 0
	_spheres.visible_instance_count = 0
	_lines.visible_instance_count = 0
	patches.clear()
	clear_labels()


func clear_labels() -> void:
	if _labels and board:
		board.redraw()
	_labels.clear()


func _put(marks: MultiMesh, number: int, place: Transform3D, colour: Color) -> void:
	var index := number % marks.instance_count
	if _is_2d:
		var x := Vector2(place.basis.x.x, place.basis.x.y)
		var origin := Vector2(place.origin.x, place.origin.y)
		marks.set_instance_transform_2d(index, Transform2D(x, x.orthogonal(), origin))
	else:
		marks.set_instance_transform(index, place)
	marks.set_instance_color(index, colour)
	marks.set_instance_custom_data(index, Color(now + _lead, float(marks == _spheres), 0, 0))
	if number == index:
		marks.visible_instance_count = index + 1


func _add_multimesh(mesh: Mesh, count: int) -> MultiMesh:
	var marks := MultiMesh.new()
	marks.transform_format = MultiMesh.TRANSFORM_2D if _is_2d else MultiMesh.TRANSFORM_3D
	marks.use_colors = true
	marks.use_custom_data = true
	marks.instance_count = count
	marks.visible_instance_count = 0
	marks.mesh = mesh
	# Otherwise Godot measures every instance again after each change.
	marks.custom_aabb = AABB(Vector3.ONE * -1e6, Vector3.ONE * 2e6)
	var instance: Node = MultiMeshInstance2D.new() if _is_2d else MultiMeshInstance3D.new()
	instance.multimesh = marks
	instance.set(&"material" if _is_2d else &"material_override", _material)
	instance.set(&"cast_shadow", GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)
	add_child(instance)
	return marks


func _unit_line() -> Mesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = PackedVector3Array([Vector3.ZERO, Vector3.RIGHT])
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
	return mesh


func _labels_on_screen() -> Array:
	_drop_old_labels()
	var viewport := get_viewport()
	var camera := viewport.get_camera_3d()
	var is_edited := Engine.is_editor_hint()
	var view := viewport.global_canvas_transform if is_edited else viewport.canvas_transform
	var shown := []
	for label: _Caption in labels:
		if label.place != null and _is_2d:
			label.point = view * Vector2(label.place.x, label.place.y)
		elif label.place != null:
			if not camera or camera.is_position_behind(label.place):
				continue
			label.point = camera.unproject_position(label.place)
		shown.append(label)
	return shown


func _drop_old_labels() -> void:
	for text: String in _labels.keys():
		var alike := _labels[text]
		for key: Variant in alike.keys():
			if alike[key].time < now - LIFETIME:
				alike.erase(key)
		if alike.is_empty():
			_labels.erase(text)


static func _values_of(alike: Dictionary) -> Array:
	return alike.values()
