extends RefCounted
## The overlay's picture of the zones of all eyes, the points of all bodies, and running noises.
##
## Unlike a pulse's marks these last, so each is a node below what it shows.

const _Eyes := preload("../host/senses/sight/eyes.gd")
const _Palette := preload("palette.gd")
const _Tables := preload("../host/tables/tables.gd")
const _Visible := preload("../host/senses/sight/visible.gd")
const _ZoneLines := preload("zone_lines.gd")

const _ZONE_ALPHA := 0.6
const _RINGS := 4
const _DASHES := 48

## By the entry of the node.
var marks: Dictionary[RefCounted, Variant] = {}

var _tables: _Tables
var _material := StandardMaterial3D.new()


func _init(tables: _Tables) -> void:
	_tables = tables
	_material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	_material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	_material.vertex_color_use_as_albedo = true
	_material.disable_fog = true
	_material.no_depth_test = true
	tables.stepped.connect(_update)


func close() -> void:
	marks.keys().map(_drop)


func _update() -> void:
	for entry: RefCounted in marks.keys():
		if not entry.is_registered:
			_drop(entry)
	for entry: _Eyes in _tables.registries.Eyes.registered():
		var eyes := entry.node
		var mark := _mark_of(entry)
		var look := _Eyes.row_of(eyes, 0)
		if mark.get_meta(&"look", {}) != look:
			mark.set_meta(&"look", look)
			mark.mesh = _zones_mesh(eyes)
		mark.visible = eyes.enabled
		var frame := _ZoneLines.frame_of(eyes)
		if eyes is Node2D:
			mark.transform = Transform2D(eyes.global_rotation, eyes.global_position)
		elif frame.basis.x:
			mark.transform = frame
	for entry: _Visible in _tables.registries.Visibles.registered():
		var mesh := ArrayMesh.new()
		_add_lines(mesh, _ZoneLines.of_points(entry.node), _ZoneLines.POINT)
		_mark_of(entry).mesh = mesh
	for entry: RefCounted in _tables.registries.Noises.registered():
		var noise: Node = entry.node
		var mark := _mark_of(entry)
		if mark.get_meta(&"look", []) != [noise.radius, noise.level]:
			mark.set_meta(&"look", [noise.radius, noise.level])
			mark.mesh = _noise_mesh(noise)
		mark.visible = noise.enabled and noise.level > 0.0
		mark.position = noise.global_position


func _mark_of(entry: RefCounted) -> Node:
	if not is_instance_valid(marks.get(entry)):
		var mark: Node = MeshInstance2D.new() if entry.node is Node2D else MeshInstance3D.new()
		mark.top_level = true
		if mark is MeshInstance3D:
			mark.material_override = _material
			mark.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
		else:
			mark.z_index = RenderingServer.CANVAS_ITEM_Z_MAX
			mark.material = CanvasItemMaterial.new()
			mark.material.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		entry.node.add_child(mark, false, Node.INTERNAL_MODE_BACK)
		marks[entry] = mark
	return marks[entry]


func _drop(entry: RefCounted) -> void:
	if is_instance_valid(marks[entry]):
		marks[entry].queue_free()
	marks.erase(entry)


static func _zones_mesh(eyes: Node) -> Mesh:
	var mesh := ArrayMesh.new()
	var zones := _Eyes.zones_of(eyes)
	for index in mini(zones.size(), RenderingServer.MAX_MESH_SURFACES):
		var colour := Color(_ZoneLines.colour_of(index), _ZONE_ALPHA)
		_add_lines(mesh, _ZoneLines.of(zones[index], eyes, true), colour)
	return mesh


# Dashed rings, whose dashes are longer where it is louder.
static func _noise_mesh(noise: Node) -> Mesh:
	var lines := PackedVector3Array()
	var axis := Vector3.BACK if noise is Node2D else Vector3.UP
	for ring in range(1, _RINGS + 1) if noise.radius < INF else []:
		var share := float(ring) / _RINGS
		var arm: Vector3 = Vector3.RIGHT * noise.radius * share
		var dash: float = 0.3 + 0.7 * noise.level * (1.0 - share)
		for step in _DASHES:
			lines.append(arm.rotated(axis, TAU * step / _DASHES))
			lines.append(arm.rotated(axis, TAU * (step + dash) / _DASHES))
	var mesh := ArrayMesh.new()
	_add_lines(mesh, lines, _Palette.NOISE.lightened(0.3))
	return mesh


static func _add_lines(mesh: ArrayMesh, lines: PackedVector3Array, colour: Color) -> void:
	if lines.is_empty():
		return
	var colours := PackedColorArray()
	colours.resize(lines.size())
	colours.fill(colour)
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = lines
	arrays[Mesh.ARRAY_COLOR] = colours
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_LINES, arrays)
