extends RefCounted
## Gathers every collider that rays can meet, as the fields of Python's Colliders. Each serves once.

const _Collider := preload("../collider.gd")
const _Constants := preload("../../../../protocol/constants.gd")
const _Kinds := preload("../../../tables/node_kinds.gd")
const _LooseBodies := preload("loose_bodies.gd")
const _Pieces := preload("pieces.gd")
const _Places := preload("../../../tables/places.gd")
const _Senses := preload("../../senses.gd")
const _Tables := preload("../../../tables/tables.gd")
const _Ties := preload("ties.gd")
const _TileShares := preload("../tile_shares.gd")
const _Wire := preload("../../../../bridge/wire.gd")

var _tables: _Tables
var _senses: _Senses
var _pieces := _Pieces.new()
var _ties := _Ties.new()
var _bodies: Array[Dictionary] = []
# By what they are made from: the rows of the bodies, and the numbers of the walls.
var _rows: Dictionary[Array, int] = {}
var _walls: Dictionary[int, int] = {}
# 0 for all of them.
var _space := 0
var _path_of := func(node: Node) -> String: return str(node.get_path().slice(2))


func _init(tables: _Tables, senses: _Senses) -> void:
	_tables = tables
	_senses = senses


## Those of one world, which becomes space 0, and whose they are. [param path_of] names a node.
func of_level(space: int, path_of: Callable) -> Dictionary:
	_space = space
	_path_of = path_of
	_visit((Engine.get_main_loop() as SceneTree).root)
	_add_loose_bodies(instance_from_id(space))
	return _to_fields().merged(_ties.to_fields(_tables))


## Those of the nodes in all worlds, as far as so many pieces and so many points of meshes go.
func at_most(pieces: int, points: int) -> Dictionary:
	_pieces.room = pieces
	_pieces.shapes.room = points
	_visit((Engine.get_main_loop() as SceneTree).root)
	return _to_fields()


func _to_fields() -> Dictionary:
	return {
		bodies = _Wire.to_columns(_bodies) if _bodies else {},
		shapes = _pieces.shapes.to_fields(),
		pieces = _pieces.to_fields(),
	}


func _visit(node: Node) -> void:
	var first := _bodies.size()
	if _Places.has_place(node) and (not _space or _space == _space_of(node)):
		_add(node)
	var own := _bodies.size()
	for child in node.get_children():
		if _pieces.room > 0:
			_visit(child)
	_ties.note(node, first, own, _bodies.size())


func _add(node: Node) -> void:
	if node is TileMapLayer:
		_pieces.add_tiles(node, _body_of.bind(node, true))
	elif node.is_class("TileMap"):
		var visible_children := node.get_children()
		for layer in node.get_children(true):
			if layer is TileMapLayer and layer not in visible_children:
				_pieces.add_tiles(layer, _body_of.bind(node, true))
	elif _Kinds.is_csg(node):
		if node.use_collision and node.is_root_shape():
			_add_whole(node, _pieces.add_csg)
	elif _Kinds.is_map(node):
		_add_whole(node, _pieces.add_grid_map)
	elif _Kinds.is_body(node) or _Kinds.is_area(node) and _senses.rays.has_wall(node):
		_add_whole(node, _pieces.add_object)


func _add_whole(node: Node, add_pieces: Callable) -> void:
	var body := _body_of(null, node.collision_layer, node, node is Node2D)
	if body >= 0:
		add_pieces.call(body, node)


func _add_loose_bodies(world: Resource) -> void:
	var server: Object = PhysicsServer3D if world is World3D else PhysicsServer2D
	for found: Dictionary in _LooseBodies.in_world(world):
		var layers: int = server.body_get_collision_layer(found.rid)
		var body := _body_of(null, layers, found.collider as Node, world is World2D)
		if body >= 0:
			_pieces.add_loose(body, server, found.rid, found.shape)


# -1 if it is no wall to any ray.
func _body_of(tile: TileData, layers: int, node: Node, is_2d: bool) -> int:
	var collider: _Collider
	var shares := PackedFloat64Array()
	for sense in _Constants.RaySense.size():
		collider = _senses.rays.collider_of(node, sense)
		var share := collider.transmission
		if collider.tiles:
			share = _TileShares.share_of(tile, sense, _senses.rays.share_of(node, sense))
		shares.append(share)
	if not layers or shares.count(1.0) == shares.size():
		return -1
	var key := [node, layers, shares]
	if not _rows.has(key):
		_rows[key] = _bodies.size()
		_ties.colliders.append(collider)
		var row := {
			path = _path_of.call(node) if node else collider.name,
			layers = layers,
			wall = _walls.get_or_add(collider.wall, _walls.size()),
			transmission = shares[_Constants.RaySense.PLAIN],
			sight_transmission = shares[_Constants.RaySense.SIGHT],
			scent_transmission = shares[_Constants.RaySense.SCENT],
			is_area = collider.is_area,
			is_2d = is_2d,
			space = 0 if _space else _space_of(node),
		}
		_bodies.append(row)
	return _rows[key]


static func _space_of(node: Node) -> int:
	return _Places.space_of(node, node is CanvasItem)
