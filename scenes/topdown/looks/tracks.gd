extends Node2D
## Draws a ripple for each of the thief's steps, and a spot that fades as his scent does.

const RIPPLE_SECONDS := 0.6
const SCENT := Color(0.75, 0.55, 1.0)

@export var thief: Node2D
@export var ground: TileMapLayer

var _steps: Array[Dictionary] = []


func _process(_delta: float) -> void:
	while _steps and Pings.time - _steps[0].time > thief.scent.lasts:
		_steps.pop_front()
	queue_redraw()


func _draw() -> void:
	for step in _steps:
		var age: float = Pings.time - step.time
		if step.is_dry:
			draw_circle(step.place, 5.0, Color(SCENT, 0.7 * (1.0 - age / thief.scent.lasts)))
		if age < RIPPLE_SECONDS:
			var share := age / RIPPLE_SECONDS
			var tint := Color(StoryPing.GOOD, 0.6 * (1.0 - share))
			draw_circle(step.place, step.radius * share / 4.0, tint, false, 2.0, true)


func begin() -> void:
	_steps.clear()


func _on_thief_stepped(step: Ping) -> void:
	var place := thief.global_position
	var tile := ground.get_cell_tile_data(ground.local_to_map(place))
	var is_dry := tile.get_collision_polygons_count(1) == 0
	_steps.append({place = place, time = Pings.time, radius = step.radius, is_dry = is_dry})
