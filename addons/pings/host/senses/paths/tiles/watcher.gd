extends TileMapLayer
## Lent to a layer that has no script: Godot tells only a layer's script which cells have changed.

signal cells_updated(cells: Array[Vector2i])


func _update_cells(cells: Array[Vector2i], _forced_cleanup: bool) -> void:
	cells_updated.emit(cells)
