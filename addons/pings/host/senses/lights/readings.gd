@tool
extends RefCounted
## Reads Godot's lights in the core's terms. It calls no script, so it works in the editor.

const _Places := preload("../../tables/places.gd")

# In metres: how far off a roof or a hill can shade a point from the sun.
const _SUN_REACH := 1000.0


static func is_light(node: Node, is_2d: bool) -> bool:
	return node is Light2D if is_2d else node is Light3D


## Why a node gives a PingLight below it nothing to follow, or an empty string.
static func trouble(light: Node, is_2d: bool) -> String:
	if is_light(light, is_2d):
		var is_blank: bool = light is PointLight2D and not light.texture
		return "Its PointLight2D has no texture, so it gives no light." if is_blank else ""
	if is_2d:
		return "Put it directly under a PointLight2D or a DirectionalLight2D."
	return "Put it directly under an OmniLight3D, a SpotLight3D or a DirectionalLight3D."


## All that [method columns] depends on. Godot has no signal for most of it, and this is the quick
## way to see a change.
static func state(light: Node) -> Array:
	if light is not Light3D:
		return _state_2d(light) if light is Light2D else []
	var light_3d: Light3D = light
	if not light_3d.is_visible_in_tree() or light_3d.is_editor_only():
		return [light_3d.global_position, light_3d.get_param(Light3D.PARAM_RANGE)]
	return [
		light_3d.global_transform,
		light_3d.get_color(),
		light_3d.is_negative(),
		light_3d.get_param(Light3D.PARAM_ENERGY),
		light_3d.get_param(Light3D.PARAM_RANGE),
		light_3d.get_param(Light3D.PARAM_ATTENUATION),
		light_3d.get_param(Light3D.PARAM_SPOT_ANGLE),
		light_3d.get_param(Light3D.PARAM_SPOT_ATTENUATION),
		light is DirectionalLight3D and light.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY,
	]


## Those of PutLights that follow from the light alone. Any other node gives a dark one.
static func columns(light: Node) -> Dictionary:
	var row := {
		position = Vector3.ZERO,
		facing = Vector3.ZERO,
		is_directional = light is DirectionalLight3D or light is DirectionalLight2D,
		energy = 0.0,
		range = reach(light),
		decay = 1.0,
		angle = 360.0,
		angle_decay = 1.0,
		centre = Vector3.ZERO,
		half_x = Vector3.ZERO,
		half_y = Vector3.ZERO,
	}
	if light is Light3D:
		_read_3d(light, row)
	elif light is Light2D:
		_read_2d(light, row)
	if row.energy and (light.editor_only or not light.is_visible_in_tree()):
		row.energy = 0.0
	return row


## How far from its place it can light anything, or for a sun how far off a wall can shade.
static func reach(light: Node) -> float:
	if light is Light3D:
		return _SUN_REACH if light is DirectionalLight3D else light.get_param(Light3D.PARAM_RANGE)
	if light is not PointLight2D:
		return light.max_distance if light is DirectionalLight2D else 0.0
	var sheet := _sheet_of(light)
	var corner := maxf((sheet.x + sheet.y).length(), (sheet.x - sheet.y).length())
	return corner + sheet.origin.distance_to(light.global_position)


static func _state_2d(light: Light2D) -> Array:
	var is_on := light.enabled and light.is_visible_in_tree() and not light.editor_only
	var values := [light.global_transform, is_on, light.color, light.energy, light.blend_mode]
	if light is PointLight2D:
		values.append_array([light.texture, light.texture_scale, light.offset])
	else:
		values.append(reach(light))
	return values


static func _read_3d(light: Light3D, row: Dictionary) -> void:
	row.position = light.global_position
	row.facing = _Places.facing_of(light)
	row.energy = light.light_energy * light.light_color.srgb_to_linear().v
	row.decay = light.get_param(Light3D.PARAM_ATTENUATION)
	if light.light_negative:
		row.energy = -row.energy
	if light is SpotLight3D:
		row.angle = 2.0 * light.spot_angle
		row.angle_decay = light.spot_angle_attenuation
	elif light is DirectionalLight3D and light.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY:
		row.energy = 0.0


static func _read_2d(light: Light2D, row: Dictionary) -> void:
	row.position = _Places.position_of(light)
	row.facing = _Places.from_2d(light.global_transform.y)
	row.energy = light.energy * light.color.v * light.color.a if light.enabled else 0.0
	if light.blend_mode == Light2D.BLEND_MODE_SUB:
		row.energy = -row.energy
	if light is PointLight2D:
		var sheet := _sheet_of(light)
		row.energy = row.energy if light.texture else 0.0
		row.centre = _Places.from_2d(sheet.origin)
		row.half_x = _Places.from_2d(sheet.x)
		row.half_y = _Places.from_2d(sheet.y)


# From the square between -1 and 1 to where the texture lies.
static func _sheet_of(light: PointLight2D) -> Transform2D:
	var half := light.texture.get_size() * light.texture_scale / 2 if light.texture else Vector2()
	return (
		light.global_transform * Transform2D(Vector2(half.x, 0), Vector2(0, half.y), light.offset)
	)
