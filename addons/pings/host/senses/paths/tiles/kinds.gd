@tool
extends RefCounted
## The tiles of a TileSet that are walls, as the columns of PutTiles, which
## pings_py/protocol/tiles.py describes.

const _Checks := preload("../../../../protocol/checks.gd")
const _Lattice := preload("lattice.gd")
const _TileShares := preload("../../walls/tile_shares.gd")

## The custom data layer that makes a wall of a tile with no collision.
const IS_WALL := "ping_wall"

const _MOST := 65535

var lattice: _Lattice
var keys := PackedInt64Array()
var kinds := PackedInt64Array()
var numbers: PackedFloat64Array = [1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]
var outlines := PackedVector2Array()

var _physics_layers: Array[int] = []
var _fallbacks: Array[float]
var _kind_of_key: Dictionary[int, int] = {}
var _kind_of_numbers: Dictionary[Array, int] = {}


## [param fallbacks] are the shares, by RaySense, of a wall that has none of its own.
func _init(layer: TileMapLayer, wall_mask: int, fallbacks: Array[float]) -> void:
	var tiles := layer.tile_set
	lattice = _Lattice.new(layer)
	_fallbacks = fallbacks
	for index in tiles.get_physics_layers_count() if layer.collision_enabled else 0:
		if tiles.get_physics_layer_collision_layer(index) & wall_mask:
			_physics_layers.append(index)
	for index in tiles.get_source_count():
		var source_id := tiles.get_source_id(index)
		if tiles.get_source(source_id) is TileSetAtlasSource:
			_read_atlas(tiles.get_source(source_id), source_id)
	if _kind_of_numbers.size() > _MOST:
		_Checks.fail("the TileSet of %s has over %d kinds of wall." % [layer.name, _MOST])
		return
	_kind_of_key.sort()
	keys = _kind_of_key.keys()
	kinds = _kind_of_key.values()


func _read_atlas(atlas: TileSetAtlasSource, source_id: int) -> void:
	for index in atlas.get_tiles_count():
		var at := atlas.get_tile_id(index)
		for other in atlas.get_alternative_tiles_count(at):
			var alternative := atlas.get_alternative_tile_id(at, other)
			var key := (source_id & 0xFFFF) << 47 | at.x << 31 | at.y << 15 | alternative << 3
			_read_tile(atlas.get_tile_data(at, alternative), key)


func _read_tile(tile: TileData, key: int) -> void:
	var polygons: Array[PackedVector2Array] = []
	for layer in _physics_layers:
		for index in tile.get_collision_polygons_count(layer):
			var points := tile.get_collision_polygon_points(layer, index)
			if points.size() >= 3:
				polygons.append(points)
	var is_marked: bool = tile.has_custom_data(IS_WALL) and tile.get_custom_data(IS_WALL)
	if polygons.is_empty():
		# Godot gives 0 for a number that was never painted, so 0 alone makes no wall.
		if is_marked or _TileShares.share_of(tile, 0, 0.0) > 0.0:
			var own := _share(tile, 0)
			_add(key, [own, own, _share(tile, 1), _share(tile, 2), own])
	elif is_marked or _fill_the_cell(polygons):
		_add(key, [_share(tile, 0), 1.0, 1.0, 1.0, _share(tile, 0)])
	else:
		for flips in 8:
			_add(key | flips, [_share(tile, 0), 1.0, 1.0, 1.0, 1.0], _outline_of(polygons, flips))


func _add(key: int, shares: PackedFloat64Array, outline := PackedVector2Array()) -> void:
	var described := [shares, outline.to_byte_array()]
	if not _kind_of_numbers.has(described):
		_kind_of_numbers[described] = _kind_of_numbers.size() + 1
		numbers.append_array(shares)
		numbers.append_array([outlines.size(), outlines.size() + outline.size()])
		outlines.append_array(outline)
	_kind_of_key[key] = _kind_of_numbers[described]


func _share(tile: TileData, sense: int) -> float:
	return _TileShares.share_of(tile, sense, _fallbacks[sense])


func _outline_of(polygons: Array[PackedVector2Array], flips: int) -> PackedVector2Array:
	var flipped := (
		Transform2D(Vector2.DOWN, Vector2.RIGHT, Vector2.ZERO) if flips & 4 else Transform2D()
	)
	flipped = flipped.scaled(Vector2(-1 if flips & 1 else 1, -1 if flips & 2 else 1))
	var to_cells := (
		Transform2D(lattice.to_local.x, lattice.to_local.y, Vector2.ZERO).affine_inverse()
	)
	var outline := PackedVector2Array()
	for polygon in polygons:
		var points := to_cells * flipped * polygon
		if Geometry2D.is_polygon_clockwise(points):
			points.reverse()
		outline.append_array(points + points.slice(0, 1))
		outline.append(Vector2(NAN, NAN))
	return outline


# Judged by the cell's centre, and eight points near its edge.
func _fill_the_cell(polygons: Array[PackedVector2Array]) -> bool:
	for index in 9:
		var offset := Vector2(index % 3 - 1, floori(index / 3.0) - 1)
		var point := lattice.to_local.basis_xform(offset * (0.3 if lattice.is_hex else 0.45))
		var is_covered := false
		for polygon in polygons:
			is_covered = is_covered or Geometry2D.is_point_in_polygon(point, polygon)
		if not is_covered:
			return false
	return true
