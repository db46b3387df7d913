extends RefCounted
## Makes the TileMapLayer of dungeon.py, whose walls have collision.

const PIXELS := 16.0
const FLOOR := Vector2i(0, 0)
const WALL := Vector2i(1, 0)


static func layer_of(data: PackedByteArray) -> TileMapLayer:
	var tiles := TileSet.new()
	tiles.add_physics_layer()
	var atlas := TileSetAtlasSource.new()
	atlas.texture = ImageTexture.create_from_image(Image.create(32, 16, false, Image.FORMAT_RGB8))
	tiles.add_source(atlas, 0)
	atlas.create_tile(FLOOR)
	atlas.create_tile(WALL)
	var square := [Vector2(-8, -8), Vector2(8, -8), Vector2(8, 8), Vector2(-8, 8)]
	atlas.get_tile_data(WALL, 0).add_collision_polygon(0)
	atlas.get_tile_data(WALL, 0).set_collision_polygon_points(0, 0, square)
	var layer := TileMapLayer.new()
	layer.tile_set = tiles
	layer.tile_map_data = data
	return layer


static func pixels_of(place: Vector3) -> Vector2:
	return Vector2(place.x, place.z) * PIXELS
