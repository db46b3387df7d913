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


## The columns of StirLights, which change often.
static func stirrings(light: Node) -> Dictionary:
	if light is Light3D:
		var place := (light as Light3D).global_transform
		return {energy = _energy_3d(light), position = place.origin, facing = -place.basis.z}
	if light is not Light2D:
		return {energy = 0.0, position = Vector3.ZERO, facing = Vector3.ZERO}
	var facing := _Places.from_2d(light.global_transform.y)
	return {energy = _energy_2d(light), position = _Places.position_of(light), facing = facing}


## All that [method shape] depends on, and a 2D light's texture: a quicker way to see a change.
static func settings(light: Node) -> Array:
	if light is Light3D:
		var light_3d: Light3D = light
		return [
			light_3d.get_param(Light3D.PARAM_RANGE),
			light_3d.get_param(Light3D.PARAM_ATTENUATION),
			light_3d.get_param(Light3D.PARAM_SPOT_ANGLE),
			light_3d.get_param(Light3D.PARAM_SPOT_ATTENUATION),
		]
	return [_sheet_of(light), light.texture] if light is PointLight2D else [reach(light)]


## The other columns of PutLights that follow from the light alone.
static func shape(light: Node) -> Dictionary:
	var sheet := _sheet_of(light) if light is PointLight2D else Transform2D() * 0.0
	return {
		is_directional = light is DirectionalLight3D or light is DirectionalLight2D,
		range = reach(light),
		decay = light.get_param(Light3D.PARAM_ATTENUATION) if light is Light3D else 1.0,
		angle = 2.0 * light.spot_angle if light is SpotLight3D else 360.0,
		angle_decay = light.spot_angle_attenuation if light is SpotLight3D else 1.0,
		centre = _Places.from_2d(sheet.origin),
		half_x = _Places.from_2d(sheet.x),
		half_y = _Places.from_2d(sheet.y),
	}


## How far from its place it can light anything, or for a sun how far off a wall can shade.
static func reach(light: Node) -> float:
	if light is Light3D:
		return _SUN_REACH if light is DirectionalLight3D else light.get_param(Light3D.PARAM_RANGE)
	if light is not PointLight2D:
		return light.max_distance if light is DirectionalLight2D else 0.0
	var sheet := _sheet_of(light)
	var corner := maxf((sheet.x + sheet.y).length(), (sheet.x - sheet.y).length())
	return corner + sheet.origin.length()


static func _energy_3d(light: Light3D) -> float:
	if not light.is_visible_in_tree() or light.editor_only:
		return 0.0
	if light is DirectionalLight3D and light.sky_mode == DirectionalLight3D.SKY_MODE_SKY_ONLY:
		return 0.0
	var energy := light.get_param(Light3D.PARAM_ENERGY) * light.light_color.srgb_to_linear().v
	return -energy if light.light_negative else energy


static func _energy_2d(light: Light2D) -> float:
	var is_blank: bool = light is PointLight2D and not light.texture
	if is_blank or light.editor_only or not (light.enabled and light.is_visible_in_tree()):
		return 0.0
	var energy := light.energy * light.color.v * light.color.a
	return -energy if light.blend_mode == Light2D.BLEND_MODE_SUB else energy


# From the square between -1 and 1 to where the texture lies round the light.
static func _sheet_of(light: PointLight2D) -> Transform2D:
	var half := light.texture.get_size() * light.texture_scale / 2 if light.texture else Vector2()
	var turn := light.global_transform
	return Transform2D(turn.x * half.x, turn.y * half.y, turn.basis_xform(light.offset))
