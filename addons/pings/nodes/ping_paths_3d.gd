@tool
@icon("../icons/ping_paths_3d.svg")
class_name PingPaths3D
extends Node3D
## Lets each [PingSound] find its way round walls, by the map that the level already has.
##
## Put it under a [NavigationRegion3D] or a map of cells, or under a node that has those below it.
## It follows them as they change, come and go. A body with a [PingWall] is a door to it.

const _Checks := preload("../protocol/checks.gd")
const _Paths := preload("../host/senses/paths/paths.gd")

## The physics layers on which a cell's collision is a wall.
@export_flags_3d_physics var wall_mask := 1:
	set(value):
		if _Checks.mask("wall_mask", value):
			wall_mask = value
			if _paths:
				_paths.rescope()

var _paths: _Paths


func _notification(what: int) -> void:
	if what == NOTIFICATION_ENTER_TREE:
		_paths = _Paths.join(self)
	elif what == NOTIFICATION_EXIT_TREE and _paths:
		_paths.leave(self)
		_paths = null


func _get_configuration_warnings() -> PackedStringArray:
	return _Paths.warnings(self)


## Has a map of cells read again, or all of them, where Godot can't tell of a change by itself.
## For a [TileMapLayer], [param cells] may be an array of just those that have changed.
func refresh(map: Node = null, cells: Variant = null) -> void:
	if not (cells == null or cells is Array):
		_Checks.fail("cells must be an array of Vector2i, not %s." % [cells])
	elif _paths:
		_paths.refresh(map, cells)
