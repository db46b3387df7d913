class_name WalkMap
extends Node
## Finds the sentries' way over the empty cells of a layer of walls. Pings has no need of it.

# A shut door is so dear that any open way is better. With none, he goes and waits at the door.
const SHUT_WEIGHT := 100.0

@export var walls: TileMapLayer

var _grid := AStarGrid2D.new()


func _enter_tree() -> void:
	_grid.region = walls.get_used_rect()
	_grid.diagonal_mode = AStarGrid2D.DIAGONAL_MODE_ONLY_IF_NO_OBSTACLES
	_grid.update()
	for cell in walls.get_used_cells():
		_grid.set_point_solid(cell)


func set_shut(place: Vector2, is_shut: bool) -> void:
	_grid.set_point_weight_scale(_cell_at(place), SHUT_WEIGHT if is_shut else 1.0)


## Where to head for now. That is [param from] itself if there is no getting nearer.
func next_place(from: Vector2, goal: Vector2) -> Vector2:
	if _cell_at(from) == _cell_at(goal):
		return goal
	var cells := _grid.get_id_path(_cell_at(from), _cell_at(goal), true)
	if cells.size() < 2 or _grid.get_point_weight_scale(cells[1]) == SHUT_WEIGHT:
		return from
	return walls.to_global(walls.map_to_local(cells[1]))


func _cell_at(place: Vector2) -> Vector2i:
	return walls.local_to_map(walls.to_local(place))
