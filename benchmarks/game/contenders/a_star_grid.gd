extends "../contender.gd"
## One AStarGrid2D query for each pair in range, and nothing else: it is told the pairs. With the
## option [code]change[/code] as "load", a step only makes and fills the grid.

const TileLevel := preload("../tile_level.gd")

var _layer: TileMapLayer
var _grid: AStarGrid2D
var _starts: Array[Vector2i] = []
var _ends: Array[Vector2i] = []
var _hearers: Array[Ear] = []


func after_listeners() -> void:
	_layer = TileLevel.layer_of(options.tiles)
	add_child(_layer)
	_fill()


func move(step_number: int) -> void:
	super(step_number)
	_starts.clear()
	_ends.clear()
	_hearers.clear()
	var pairs: PackedInt64Array = options.pairs[frame]
	for at in range(0, pairs.size(), 2):
		_hearers.append(ears[pairs[at + 1]])
		_starts.append(_layer.local_to_map(TileLevel.pixels_of(ping_places[pairs[at]])))
		_ends.append(_layer.local_to_map(TileLevel.pixels_of(_hearers[-1].position)))
	if options.get("change") == "load":
		_grid = null


func step() -> void:
	if _grid:
		_query()
	else:
		_fill()


func take_tally() -> Array:
	if options.get("change") == "load":
		_query()
	return super()


func _query() -> void:
	for index in _starts.size():
		if _grid.get_id_path(_starts[index], _ends[index]):
			_hearers[index].heard += 1


# There is less floor than wall.
func _fill() -> void:
	var grid := AStarGrid2D.new()
	grid.region = _layer.get_used_rect()
	grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	grid.default_compute_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.default_estimate_heuristic = AStarGrid2D.HEURISTIC_OCTILE
	grid.jumping_enabled = options.get("jumps", false)
	grid.update()
	grid.fill_solid_region(grid.region)
	for cell in _layer.get_used_cells_by_id(0, TileLevel.FLOOR):
		grid.set_point_solid(cell, false)
	_grid = grid
