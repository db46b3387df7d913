@tool
extends RefCounted
## What the single tiles of a map let through, by their TileSet's custom data.

const _Checks := preload("../../../protocol/checks.gd")

## The names of the custom data layers, by RaySense.
const LAYERS: Array[String] = [
	"ping_transmission", "ping_sight_transmission", "ping_scent_transmission"
]

static var _reported: Dictionary[int, bool] = {}

var _map: Node2D
var _sense: int
var _fallback: float


## [param fallback] is for a tile that has no number.
func _init(map: Node2D, sense: int, fallback: float) -> void:
	_map = map
	_sense = sense
	_fallback = fallback


## Whether a map's tiles have shares of their own for a sense.
static func has_shares(map: Node, sense: int) -> bool:
	var tiles: TileSet = map.tile_set if map is Node2D else null
	return tiles != null and [LAYERS[sense], LAYERS[0]].any(tiles.has_custom_data_layer_by_name)


## Its number for the sense, or else its plain one, or else [param fallback].
static func share_of(tile: TileData, sense: int, fallback: float) -> float:
	for layer: String in [LAYERS[sense], LAYERS[0]]:
		var value: Variant = tile.get_custom_data(layer) if tile.has_custom_data(layer) else null
		if (value is float or value is int) and value >= 0 and value <= 1:
			return value
		if value != null and not _reported.has(tile.get_instance_id()):
			_reported[tile.get_instance_id()] = true
			var text := "the custom data %s of a tile must be a float from 0 to 1, not %s."
			_Checks.fail(text % [layer, var_to_str(value)])
	return fallback


## Of the tile whose collider a point lies in.
func at(point: Vector3) -> float:
	return _of_cell(_cell_at(point))


## Cuts a stretch of a ray where the share changes, to within [param least]. Each piece is the
## distance from [param from] at which it begins, and its share.
func pieces(from: Vector3, to: Vector3, least: float) -> Array[PackedFloat64Array]:
	var found: Array[PackedFloat64Array] = [[0.0, at(from)]]
	var length := from.distance_to(to)
	var done := 0.0
	var cell := _cell_at(from)
	var last := _cell_at(to)
	while cell != last and done < length and found[-1][1] > 0.0:
		# A cell is convex, so a ray that has left it never comes back.
		var beyond := length
		while beyond - done > least:
			var middle := (done + beyond) / 2
			if _cell_at(from.move_toward(to, middle)) == cell:
				done = middle
			else:
				beyond = middle
		done = beyond
		cell = _cell_at(from.move_toward(to, done))
		var share := _own_share(cell)
		if share <= 1.0 and share != found[-1][1]:
			found.append([done, share])
	return found


func _cell_at(point: Vector3) -> Vector2i:
	return _map.local_to_map(_map.to_local(Vector2(point.x, point.y)))


# A collider may reach out of its own cell, and is then taken for that of the densest neighbour.
func _of_cell(cell: Vector2i) -> float:
	var share := _own_share(cell)
	for index in 9 if share > 1.0 else 0:
		share = minf(share, _own_share(cell + Vector2i(index % 3 - 1, floori(index / 3.0) - 1)))
	return share if share <= 1.0 else _fallback


# INF if no tile there has a collider.
func _own_share(cell: Vector2i) -> float:
	if _map is TileMapLayer:
		return _share_if_solid(_map.get_cell_tile_data(cell))
	var share := INF
	for layer: int in _map.get_layers_count():
		share = minf(share, _share_if_solid(_map.get_cell_tile_data(layer, cell)))
	return share


func _share_if_solid(tile: TileData) -> float:
	for layer: int in _map.tile_set.get_physics_layers_count() if tile else 0:
		if tile.get_collision_polygons_count(layer):
			return share_of(tile, _sense, _fallback)
	return INF
