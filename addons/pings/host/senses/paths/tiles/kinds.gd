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
# A collider that covers this much of its cell is taken to fill it.
const _NEARLY_ALL := 0.95

var lattice: _Lattice
var keys := PackedInt64Array()
var kinds := PackedInt64Array()
var numbers: PackedFloat64Array = [1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0]

var _physics_layers: Array[int] = []
var _fallbacks: Array[float]
var _by_key: Dictionary[int, PackedFloat64Array] = {}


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
	_by_key.sort()
	var kind_of: Dictionary[PackedFloat64Array, int] = {}
	for key in _by_key:
		if not kind_of.has(_by_key[key]):
			kind_of[_by_key[key]] = kind_of.size() + 1
			numbers.append_array(_by_key[key])
		kinds.append(kind_of[_by_key[key]])
	if kind_of.size() > _MOST:
		_Checks.fail("the TileSet of %s has over %d kinds of wall." % [layer.name, _MOST])
	else:
		keys = _by_key.keys()


func _read_atlas(atlas: TileSetAtlasSource, source_id: int) -> void:
	for index in atlas.get_tiles_count():
		var at := atlas.get_tile_id(index)
		for other in atlas.get_alternative_tiles_count(at):
			var alternative := atlas.get_alternative_tile_id(at, other)
			var key := (source_id & 0xFFFF) << 47 | at.x << 31 | at.y << 15 | alternative << 3
			_read_tile(atlas.get_tile_data(at, alternative), key)


func _read_tile(tile: TileData, key: int) -> void:
	var weighed := _weigh_collision(tile)
	var is_marked: bool = tile.has_custom_data(IS_WALL) and tile.get_custom_data(IS_WALL)
	if weighed.z == 0.0:
		# Godot gives 0 for a number that was never painted, so 0 alone makes no wall.
		if is_marked or _TileShares.share_of(tile, 0, 0.0) > 0.0:
			var own := [_share(tile, 0), _share(tile, 1), _share(tile, 2)]
			_by_key[key] = [own[0], own[0], own[1], own[2], own[0], 0.0, 0.0]
		return
	var share := _share(tile, 0)
	if is_marked or weighed.z >= _NEARLY_ALL * absf(lattice.to_local.determinant()):
		_by_key[key] = [share, 1.0, 1.0, 1.0, share, 0.0, 0.0]
		return
	var to_cells := lattice.to_local.affine_inverse()
	for flips in 8:
		var middle := Vector2(weighed.y, weighed.x) if flips & 4 else Vector2(weighed.x, weighed.y)
		middle *= Vector2(-1 if flips & 1 else 1, -1 if flips & 2 else 1) / weighed.z
		middle = to_cells.basis_xform(middle)
		_by_key[key | flips] = [share, 1.0, 1.0, 1.0, 1.0, middle.x, middle.y]


func _share(tile: TileData, sense: int) -> float:
	return _TileShares.share_of(tile, sense, _fallbacks[sense])


# The area of its collision as z, and as x and y that times the centre of it.
func _weigh_collision(tile: TileData) -> Vector3:
	var total := Vector3.ZERO
	for layer in _physics_layers:
		for index in tile.get_collision_polygons_count(layer):
			var points := tile.get_collision_polygon_points(layer, index)
			var own := Vector3.ZERO
			for corner in points.size():
				var middle := (points[corner - 1] + points[corner]) / 3
				own += Vector3(middle.x, middle.y, 1) * points[corner - 1].cross(points[corner]) / 2
			total += own * signf(own.z)
	return total
