@tool
extends CanvasLayer
## A heat map's places as coloured squares, on the floor of its viewport's 3D or 2D world.

const _Constants := preload("../../protocol/constants.gd")

const _OPACITY := 0.7
# Of the lowest band, which only shows where one can walk.
const _FAINT := 0.4
# In cells, so that a slope doesn't swallow half of each.
const _CLEARANCE := 0.25

var squares := MultiMesh.new()

var _is_2d: bool
var _places := {}


func _init(is_2d: bool) -> void:
	_is_2d = is_2d
	layer = 126  # Under the previews.
	follow_viewport_enabled = is_2d
	squares.transform_format = MultiMesh.TRANSFORM_2D if is_2d else MultiMesh.TRANSFORM_3D
	squares.use_colors = true
	squares.mesh = QuadMesh.new() if is_2d else PlaneMesh.new()
	# Otherwise Godot measures every instance again after each change.
	squares.custom_aabb = AABB(Vector3.ONE * -1e6, Vector3.ONE * 2e6)
	var instance: Node = MultiMeshInstance2D.new() if is_2d else MultiMeshInstance3D.new()
	instance.multimesh = squares
	instance.set(&"material" if is_2d else &"material_override", _unlit())
	instance.set(&"cast_shadow", GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)
	add_child(instance)


static func colour_of(band: int) -> Color:
	return Color(str(_Constants.HEAT_COLOURS[band]))


## Takes the core's Places. If they are as before, the old colours stay until they are painted over.
func lay_out(places: Dictionary) -> void:
	if places != _places:
		_places = places
		squares.mesh.size = Vector2.ONE * places.cell
		squares.instance_count = 0
		squares.instance_count = places.position.size()
		squares.visible_instance_count = 0


## The places are painted in order.
func paint(first: int, bands: PackedByteArray) -> void:
	var colours := PackedColorArray()
	for band in _Constants.HEAT_COLOURS.size():
		colours.append(Color(colour_of(band), _OPACITY if band else _FAINT))
	var positions: PackedVector3Array = _places.position
	var rise: Vector3 = Vector3.UP * (_CLEARANCE * _places.cell - _places.lift)
	for row in bands.size():
		var at := positions[first + row]
		if _is_2d:
			squares.set_instance_transform_2d(first + row, Transform2D(0.0, Vector2(at.x, at.y)))
		else:
			squares.set_instance_transform(first + row, Transform3D(Basis(), at + rise))
		squares.set_instance_color(first + row, colours[bands[row]])
	squares.visible_instance_count = maxi(squares.visible_instance_count, first + bands.size())


func _unlit() -> Material:
	if _is_2d:
		var flat := CanvasItemMaterial.new()
		flat.light_mode = CanvasItemMaterial.LIGHT_MODE_UNSHADED
		return flat
	var material := StandardMaterial3D.new()
	material.shading_mode = BaseMaterial3D.SHADING_MODE_UNSHADED
	material.transparency = BaseMaterial3D.TRANSPARENCY_ALPHA
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	material.disable_fog = true
	material.render_priority = -3
	return material
