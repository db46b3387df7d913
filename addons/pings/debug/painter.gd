@tool
extends CanvasLayer
## Draws spheres, lines, patches and labels in its viewport's 3D or 2D world.
##
## Spheres and lines are each one MultiMesh, in which new ones replace the oldest. The shader fades
## them by [member now], so a frame costs nothing for those that are already there.

const _Patches := preload("patches.gd")

const LIFETIME := 0.6
const MOST_SPHERES := 2048
const MOST_LINES := 8192
const _MOST_LABELS := 40
const _FONT_SIZE := 15

## In seconds.
var now := 0.0:
	set(value):
		now = value
		_material.set_shader_parameter(&"now", value)
		patches.set_time(value)
		_text.queue_redraw()
var patches: _Patches
var sphere_count := 0
var line_count := 0
## The newest last: each has its text, place (or null for a corner of the screen), colour, time
## and key.
var labels: Array[Array] = []

var _is_2d: bool
# The editor's pictures are still: the shader draws in full what is stamped later than `now`.
var _lead := 1.0 if Engine.is_editor_hint() else 0.0
var _material := ShaderMaterial.new()
var _spheres: MultiMesh
var _lines: MultiMesh
var _labels_by_key: Dictionary[int, Array] = {}
var _text := Node2D.new()


func _init(is_2d: bool) -> void:
	_is_2d = is_2d
	layer = 127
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
	_text.draw.connect(_draw_labels)
	add_child(_text)


func _process(_delta: float) -> void:
	if labels:  # The camera may have moved.
		_text.queue_redraw()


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


## It takes the place of any with the same [param key], unless that is 0.
func add_label(text: String, at: Variant, colour: Color, key := 0) -> void:
	if key and _labels_by_key.has(key):
		labels.erase(_labels_by_key[key])
	labels.append([text, at, colour, now, key])
	if key:
		_labels_by_key[key] = labels[-1]
	if labels.size() > _MOST_LABELS:
		_drop_oldest_label()
	_text.queue_redraw()


func clear() -> void:
	sphere_count = 0
	line_count = 0
	_spheres.visible_instance_count = 0
	_lines.visible_instance_count = 0
	labels.clear()
	_labels_by_key.clear()
	patches.clear()
	_text.queue_redraw()


func _drop_oldest_label() -> void:
	_labels_by_key.erase(labels.pop_front()[4])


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


func _draw_labels() -> void:
	while labels and labels[0][3] < now - LIFETIME:
		_drop_oldest_label()
	var camera := get_viewport().get_camera_3d()
	var to_screen := _text.get_global_transform_with_canvas()
	if _is_2d and Engine.is_editor_hint():
		to_screen = get_viewport().global_canvas_transform
	_text.draw_set_transform_matrix(to_screen.affine_inverse())
	var font := ThemeDB.fallback_font
	var taken: Dictionary[Rect2, String] = {}
	for index in range(labels.size() - 1, -1, -1):
		var label := labels[index]
		var at := Vector2(12, get_viewport().get_visible_rect().size.y / 2)
		if label[1] != null and _is_2d:
			at = to_screen * Vector2(label[1].x, label[1].y)
		elif label[1] != null:
			if not camera or camera.is_position_behind(label[1]):
				continue
			at = camera.unproject_position(label[1])
		var box := Rect2(at + Vector2(6, -6), font.get_string_size(label[0], 0, -1, _FONT_SIZE))
		var under := taken.keys().filter(box.intersects)
		while under and taken[under[0]] != label[0]:
			box.position.y = under[0].end.y
			under = taken.keys().filter(box.intersects)
		if under:
			continue
		taken[box] = label[0]
		_text.draw_string_outline(font, box.position, label[0], 0, -1, _FONT_SIZE, 5, Color.BLACK)
		_text.draw_string(font, box.position, label[0], 0, -1, _FONT_SIZE, label[2].lightened(0.3))
