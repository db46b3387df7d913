@tool
extends RefCounted
## The floors of all the GridMaps of one world, which Godot bakes from their cells, with no margin.
##
## It bakes in square chunks, so that a changed cell costs only its own. A level ground lies under
## the lowest cell, and far out on all sides, for maps that have walls but no floor.

const _Floor := preload("floor.gd")
const _Item := preload("grid_item.gd")
const _Tables := preload("../../../tables/tables.gd")

const _VOXELS_A_CHUNK := 64
const _BORDER_VOXELS := 2
const _VOXEL_HEIGHT := 0.125
const _CLIMB := 0.5
const _CHUNKS_OF_GROUND := 64

var _tables: _Tables
var _space: int
var _voxel: float
var _side: float
var _settings: Dictionary
# Each cell, by its map's id and its coordinates: its item, its transform and its bounds.
var _cells: Dictionary[Array, Array] = {}
# The cells in each chunk, as keys of the above.
var _chunks: Dictionary[Vector2i, Dictionary] = {}
var _floors: Dictionary[Vector2i, _Floor] = {}
var _stale: Dictionary[Vector2i, bool] = {}
var _ground: _Floor
var _is_ground_stale := false
var _lowest := INF


func _init(tables: _Tables, space: int, voxel: float, stops_rays: bool) -> void:
	_tables = tables
	_space = space
	_voxel = voxel
	_side = voxel * _VOXELS_A_CHUNK
	_settings = {margin = 1.0 if stops_rays else 1.5, hover = 0.25, stops_rays = stops_rays}
	_ground = _Floor.new(tables)


## [param item] is null for an empty cell. [param at] is global.
func set_cell(key: Array, item: _Item, at: Transform3D) -> void:
	if _cells.has(key):
		for chunk in _chunks_under(_cells[key][2]):
			_chunks[chunk].erase(key)
			_stale[chunk] = true
		_cells.erase(key)
	if not (item and item.faces and at.is_finite()):
		return
	var bounds := at * item.bounds
	_cells[key] = [item, at, bounds]
	if bounds.position.y < _lowest - _VOXEL_HEIGHT:
		_lowest = bounds.position.y
		_is_ground_stale = true
		for chunk in _floors:
			_stale[chunk] = true
	for chunk in _chunks_under(bounds):
		_chunks.get_or_add(chunk, {})[key] = true
		_stale[chunk] = true


func bake() -> void:
	var filled: Array[Vector2i] = []
	var meshes: Array[Resource] = []
	for chunk in _stale:
		_is_ground_stale = _is_ground_stale or _chunks[chunk].is_empty() == _floors.has(chunk)
		if _chunks[chunk]:
			filled.append(chunk)
			meshes.append(ClassDB.instantiate("NavigationMesh"))
		else:
			_chunks.erase(chunk)
			if _floors.has(chunk):
				_floors[chunk].remove()
				_floors.erase(chunk)
	_stale.clear()
	if filled:
		var work := func(index: int) -> void: _bake(filled[index], meshes[index])
		var group := WorkerThreadPool.add_group_task(work, filled.size(), -1, true)
		WorkerThreadPool.wait_for_group_task_completion(group)
	for index in filled.size():
		var own: _Floor = _floors.get_or_add(filled[index], _Floor.new(_tables))
		var corner := _corner_of(filled[index]) + Vector3.DOWN * _VOXEL_HEIGHT
		own.read(meshes[index])
		own.place(_space, Transform3D(Basis.IDENTITY, corner), _settings)
	if _is_ground_stale:
		_is_ground_stale = false
		_lay_ground()


func close() -> void:
	_ground.remove()
	for chunk in _floors:
		_floors[chunk].remove()


func _chunks_under(bounds: AABB) -> Array[Vector2i]:
	var grown := bounds.grow(_voxel * _BORDER_VOXELS)
	var chunks: Array[Vector2i] = []
	for x in range(floori(grown.position.x / _side), floori(grown.end.x / _side) + 1):
		for z in range(floori(grown.position.z / _side), floori(grown.end.z / _side) + 1):
			chunks.append(Vector2i(x, z))
	return chunks


func _corner_of(chunk: Vector2i) -> Vector3:
	return Vector3(chunk.x * _side, _lowest, chunk.y * _side)


# On any thread.
func _bake(chunk: Vector2i, mesh: Resource) -> void:
	var border := _voxel * _BORDER_VOXELS
	var to_chunk := Transform3D(Basis.IDENTITY, -_corner_of(chunk))
	var source: Resource = ClassDB.instantiate("NavigationMeshSourceGeometryData3D")
	var ground := [Vector3(-1, 0, -1), Vector3(4, 0, -1), Vector3(-1, 0, 4)]
	source.add_faces(ground, Transform3D.IDENTITY.scaled(Vector3.ONE * _side))
	var highest := 0.0
	for key: Array in _chunks[chunk]:
		var cell := _cells[key]
		var bounds: AABB = to_chunk * cell[2]
		source.add_faces(cell[0].faces, to_chunk * cell[1])
		highest = maxf(highest, bounds.end.y)
		if cell[0].is_block:
			_fill(source, cell[0].bounds, to_chunk * cell[1])
	mesh.cell_size = _voxel
	mesh.cell_height = _VOXEL_HEIGHT
	mesh.border_size = border
	mesh.agent_radius = 0.0
	mesh.agent_height = 1.0
	mesh.agent_max_climb = _CLIMB
	mesh.agent_max_slope = 60.0
	mesh.region_min_size = 0.0
	mesh.sample_partition_type = mesh.SAMPLE_PARTITION_LAYERS
	mesh.edge_max_error = 0.4  # Of a voxel. At a half, the two sides of a thin wall could meet.
	var size := Vector3(_side + 2.0 * border, highest + 3.0, _side + 2.0 * border)
	mesh.filter_baking_aabb = AABB(Vector3(-border, -1.0, -border), size)
	Engine.get_singleton("NavigationServer3D").bake_from_source_geometry_data(mesh, source)


# Keeps baking out of a block that stands upright, but not off its top.
static func _fill(source: Resource, own_bounds: AABB, at: Transform3D) -> void:
	var bounds := at * own_bounds
	if (
		bounds.size.y > _CLIMB
		and bounds.get_volume() < 1.1 * own_bounds.get_volume() * absf(at.basis.determinant())
	):
		var outline := PackedVector3Array()
		for corner: int in [0, 1, 5, 4]:
			outline.append(bounds.get_endpoint(corner))
		var height := bounds.size.y - _VOXEL_HEIGHT
		source.add_projected_obstruction(outline, bounds.position.y - _VOXEL_HEIGHT, height, true)


# In rectangles round the chunks, a row of those at a time.
func _lay_ground() -> void:
	_ground.remove()
	var chunks := _floors.keys()
	if chunks.is_empty():
		return
	chunks.sort()
	var whole := Rect2(chunks[0], Vector2.ONE)
	for chunk: Vector2i in chunks:
		whole = whole.merge(Rect2(chunk, Vector2.ONE))
	whole = whole.grow(_CHUNKS_OF_GROUND)
	var parts: Array[Rect2] = []
	var done := Vector2(whole.position.x - 1.0, whole.end.y)
	for chunk: Vector2i in chunks + [Vector2i(whole.end)]:
		if chunk.x != done.x:
			parts.append(Rect2(done.x, done.y, 1.0, whole.end.y - done.y))
			parts.append(
				Rect2(done.x + 1.0, whole.position.y, chunk.x - done.x - 1.0, whole.size.y)
			)
			done = Vector2(chunk.x, whole.position.y)
		if chunk.x < whole.end.x:
			parts.append(Rect2(done.x, done.y, 1.0, chunk.y - done.y))
		done.y = chunk.y + 1.0
	_ground.shape_as(parts.filter(func(part: Rect2) -> bool: return part.has_area()))
	var scale := Basis.from_scale(Vector3(_side, 1.0, _side))
	_ground.place(_space, Transform3D(scale, Vector3.UP * _lowest), _settings)
