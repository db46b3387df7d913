@tool
extends "../../tables/entry.gd"
## The texture of a 2D light, as a small square of cells. Its pixels are read once.

const _SIDE := 64

var _texture: WeakRef


func _init(texture: Texture2D) -> void:
	_texture = weakref(texture)
	texture.changed.connect(remove)  # Its lights then ask for a new one.
	if (texture is GradientTexture2D or texture is GradientTexture1D) and texture.gradient:
		texture.gradient.changed.connect(remove)


func look() -> void:
	if not _texture.get_ref():
		remove()


func row() -> Dictionary:
	return row_of(_texture.get_ref())


static func row_of(texture: Texture2D) -> Dictionary:
	var image := _image_of(texture)
	image.convert(Image.FORMAT_RGBA8)
	image.clear_mipmaps()
	image.premultiply_alpha()
	image.convert(Image.FORMAT_RGB8)
	image.resize(_SIDE, _SIDE, Image.INTERPOLATE_TRILINEAR)
	return {cells = image.get_data()}


static func _image_of(texture: Texture2D) -> Image:
	var image: Image
	if texture is GradientTexture2D or texture is GradientTexture1D:
		# With no renderer, only the first image that a gradient makes can be had back.
		image = (texture.duplicate() as Texture2D).get_image()
	elif texture and texture is not ViewportTexture:
		image = texture.get_image()
	if image and not image.is_empty():
		image = image.duplicate()
		if not image.is_compressed() or image.decompress() == OK:
			return image
	if texture:
		var text := (
			"Pings: the pixels of the light texture %s can't be read, so it counts as a disc that"
			+ " fades evenly. In a dedicated server's export, set that file to Keep."
		)
		push_warning(text % (texture.resource_path if texture.resource_path else str(texture)))
	return _fading_disc()


static func _fading_disc() -> Image:
	var disc := GradientTexture2D.new()
	disc.gradient = Gradient.new()
	disc.gradient.reverse()
	disc.fill = GradientTexture2D.FILL_RADIAL
	disc.fill_from = Vector2(0.5, 0.5)
	disc.fill_to = Vector2(1.0, 0.5)
	return disc.get_image()
