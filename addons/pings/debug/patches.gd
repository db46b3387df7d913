@tool
extends Node
## Shows the core's shaded triangles in its viewport's 3D or 2D world, each patch under a key.

const _Palette := preload("palette.gd")

## The shader's parameters for each kind of patch.
const AREA := {low = Color(1.0, 0.2, 0.1, 0.25), high = Color(0.1, 0.9, 0.2, 0.5), bands = 5.0}
const TRAIL := {low = Color(_Palette.SCENT, 0.1), high = _Palette.SCENT}
const SEARCH := {low = Color(_Palette.SEARCH, 0.08), high = Color(_Palette.SEARCH, 0.6)}

# Those that fade may overlap, and must leave the game to be seen.
const _MOST_FADING := 6
const _FADING_OPACITY := 0.6

## The mesh instances, the oldest first.
var by_key: Dictionary[Variant, Node] = {}

var _is_2d: bool
# When each of those that fade is gone, and how long its fading takes.
var _fades: Dictionary[Variant, Vector2] = {}


func _init(is_2d: bool) -> void:
	_is_2d = is_2d


## Replaces the one with that key, or with null removes it.
func put(key: Variant, patch: Variant, look: Dictionary) -> void:
	erase(key)
	if patch == null or patch.triangles.is_empty():
		return
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = patch.points
	arrays[Mesh.ARRAY_TEX_UV] = patch.shades.to_byte_array().to_vector2_array()
	arrays[Mesh.ARRAY_INDEX] = patch.triangles
	var material := ShaderMaterial.new()
	material.shader = preload("patch_2d.gdshader") if _is_2d else preload("patch_3d.gdshader")
	var depth := -2 if look == AREA else -1  # All are under the lines.
	material.render_priority = depth
	for parameter: StringName in look:
		material.set_shader_parameter(parameter, look[parameter])
	var instance: Node = MeshInstance2D.new() if _is_2d else MeshInstance3D.new()
	instance.mesh = ArrayMesh.new()
	instance.mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	instance.set(&"material" if _is_2d else &"material_override", material)
	instance.set(&"cast_shadow", GeometryInstance3D.SHADOW_CASTING_SETTING_OFF)
	instance.set(&"z_index", depth)
	add_child(instance)
	by_key[key] = instance


## Has a patch last so many seconds, and fade in the second half of them.
func fade(key: Variant, now: float, seconds: float) -> void:
	if by_key.has(key):
		_fades[key] = Vector2(now + seconds, seconds / 2.0)
		set_time(now)
	if _fades.size() > _MOST_FADING:
		erase(_fades.keys()[0])


func set_time(now: float) -> void:
	for key: Variant in _fades.keys():
		var opacity := minf((_fades[key].x - now) / _fades[key].y, 1.0)
		var material: Material = by_key[key].get(&"material" if _is_2d else &"material_override")
		material.set_shader_parameter(&"opacity", opacity * _FADING_OPACITY)
		if opacity <= 0.0:
			erase(key)


func erase(key: Variant) -> void:
	if by_key.has(key):
		by_key[key].free()
		by_key.erase(key)
		_fades.erase(key)


func clear() -> void:
	by_key.keys().map(erase)
