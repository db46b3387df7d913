@tool
extends RefCounted
## The cells of a TileSet in the core's terms: at whole u and v, whatever its shape and layout.

## From cells to the layer's own pixels.
var to_local: Transform2D
## Half-offset squares, which also have six neighbours, count as hexagons.
var is_hex: bool
## As the column of PutTiles.
var layout := PackedInt64Array()


func _init(layer: TileMapLayer) -> void:
	var tiles := layer.tile_set
	var size := Vector2(tiles.tile_size)
	var pitch := 0.75 if tiles.tile_shape == TileSet.TILE_SHAPE_HEXAGON else 1.0
	to_local = Transform2D(
		Vector2(size.x, 0), Vector2(0, size.y), layer.map_to_local(Vector2i.ZERO)
	)
	if tiles.tile_shape == TileSet.TILE_SHAPE_ISOMETRIC:
		to_local.x = size / 2
		to_local.y = size * Vector2(-0.5, 0.5)
	elif tiles.tile_shape != TileSet.TILE_SHAPE_SQUARE:
		is_hex = true
		if tiles.tile_offset_axis == TileSet.TILE_OFFSET_AXIS_HORIZONTAL:
			to_local.y = size * Vector2(0.5, pitch)
		else:
			to_local.x = size * Vector2(pitch, 0.5)
	# Every layout repeats after two cells, so Godot's own places for six of them say it all.
	for cell: Vector2i in [
		Vector2i(0, 0),
		Vector2i(1, 0),
		Vector2i(0, 1),
		Vector2i(1, 1),
		Vector2i(2, 0),
		Vector2i(0, 2)
	]:
		var place := to_local.affine_inverse() * layer.map_to_local(cell)
		layout.append_array([roundi(place.x), roundi(place.y)])


## The column [code]frame[/code] of PutTiles, for a layer with this global transform.
func frame(placed: Transform2D) -> PackedFloat64Array:
	var cells := placed * to_local
	return [cells.origin.x, cells.origin.y, cells.x.x, cells.x.y, cells.y.x, cells.y.y]
