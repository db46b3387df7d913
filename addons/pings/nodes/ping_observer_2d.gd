@tool
@icon("../icons/ping_observer_2d.svg")
class_name PingObserver2D
extends Node2D
## Keeps the objects in a region round it in range. Put one on each player or camera.
##
## The region snaps to a grid and moves at most once a second; both are project settings. A jump of
## more than the radius moves it at once.

const _Checks := preload("../protocol/checks.gd")
const _NodeEntry := preload("../host/tables/node_entry.gd")
const _Settings := preload("../protocol/settings.gd")

## The radius of the region. Scale doesn't affect it.
@export_range(0.0, 4000.0, 1.0, "or_greater", "suffix:px") var radius := 1000.0:
	set(value):
		if _Checks.amount("radius", value):
			radius = value
			_entry.changed()
			queue_redraw()
## Whether it has a region.
@export var enabled := true:
	set(value):
		enabled = value
		_entry.changed()

var _entry := _NodeEntry.new(&"observers", _row)
var _teleports := 0


func _notification(what: int) -> void:
	_entry.notify(what)


## Has the next step move the region to it, however lately that moved: call it after a teleport.
func teleported() -> void:
	_teleports += 1
	_entry.changed()


func _row() -> Dictionary:
	return {
		anchor = _entry.host.anchors.anchor_of(self).id,
		radius = _Checks.as_radius(radius),
		grid = _Settings.read(_Settings.REGION_GRID_2D),
		teleports = _teleports,
		enabled = enabled,
	}
