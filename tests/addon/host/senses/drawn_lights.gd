extends "res://tests/addon/support/lit_level.gd"
## Draws lights on a white floor, and prints by how much Pings.light_at differs from each pixel.

const SIDE := 400
# All the light that arrives, from whichever side.
const WHITE := """
shader_type spatial;
render_mode specular_disabled;
void fragment() { ALBEDO = vec3(1.0); }
void light() { DIFFUSE_LIGHT += ATTENUATION * LIGHT_COLOR / PI; }
"""


func _ready() -> void:
	for is_flat: bool in [false, true]:
		start_level(is_flat)
		var values := {size = Vector2i.ONE * SIDE, own_world_3d = true}
		var view: SubViewport = add(SubViewport.new(), values, level)
		view.render_target_update_mode = SubViewport.UPDATE_ALWAYS
		var ground := _build_2d(view) if flat else _build_3d(view)
		for _frame in 3:
			await RenderingServer.frame_post_draw
		print("differences ", _differences(view.get_texture().get_image(), ground))
	get_tree().quit()


func _differences(picture: Image, ground: Node) -> Array:
	var found := []
	for y in range(8, SIDE, 16):
		for x in range(8, SIDE, 16):
			var pixel := picture.get_pixel(x, y)
			var point := Vector2(x + 0.5, y + 0.5)
			var ours := light(point if flat else at(point.x, 0, point.y) / 10, ground)
			found.append(absf(ours - (pixel if flat else pixel.srgb_to_linear()).v))
	return found


func _build_3d(view: Node) -> Node:
	var down := Vector3(-PI / 2, 0, 0)
	var camera: Camera3D = add(Camera3D.new(), {position = at(20, 30, 20), rotation = down}, view)
	camera.set_orthogonal(40, 1, 50)
	camera.environment = Environment.new()
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_DISABLED
	camera.environment.reflected_light_source = Environment.REFLECTION_SOURCE_DISABLED
	var warm := {omni_attenuation = 0.4, light_color = Color(0.7, 0.5, 0.3), light_energy = 2}
	var soft := {spot_range = 12, spot_angle_attenuation = 3, spot_attenuation = 2, rotation = down}
	var slanting := {spot_range = 16, spot_angle = 35, light_energy = 3, rotation = down / 3}
	put_light(OmniLight3D.new(), at(10, 2, 10), {omni_range = 9}, view)
	put_light(OmniLight3D.new(), at(30, 1, 10), warm, view)
	put_light(OmniLight3D.new(), at(31, 1, 11), {light_negative = true, light_energy = 0.3}, view)
	put_light(SpotLight3D.new(), at(10, 3, 38), slanting, view)
	put_light(SpotLight3D.new(), at(30, 5, 30), soft, view).light_energy = 30
	put_light(DirectionalLight3D.new(), at(0), {rotation = down, light_energy = 0.05}, view)
	var paint: Material = with(ShaderMaterial.new(), {shader = with(Shader.new(), {code = WHITE})})
	var plane: Mesh = with(PlaneMesh.new(), {size = Vector2(40, 40), material = paint})
	return add(MeshInstance3D.new(), {mesh = plane, position = at(20, 0, 20)}, view)


func _build_2d(view: Node) -> Node:
	add(CanvasModulate.new(), {color = Color.BLACK}, view)
	var oval := put_lamp(Vector2(100, 100), view)
	oval.texture.gradient.colors = [Color.WHITE, Color.TRANSPARENT]
	with(oval, {rotation = 0.6, scale = Vector2(0.7, 0.4), color = Color(0.8, 0.4, 0.2)})
	var aside := {texture = oval.texture, offset = Vector2(90, 20), rotation = -2.3}
	put_light(PointLight2D.new(), Vector2(340, 340), aside, view).texture_scale = 0.6
	var dark := {texture = oval.texture, texture_scale = 0.2, blend_mode = Light2D.BLEND_MODE_SUB}
	put_light(PointLight2D.new(), Vector2(300, 270), dark, view).energy = 0.3
	put_light(DirectionalLight2D.new(), at(0), {energy = 0.1}, view)
	return add(ColorRect.new(), {size = Vector2.ONE * SIDE}, view)
