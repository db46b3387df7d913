@tool
@icon("../icons/ping_light_3d.svg")
class_name PingLight3D
extends Node3D
## Makes the light above it count for sight and for [code]Pings.light_at[/code].
##
## It follows that light's place, energy, colour, reach and visibility. Light only matters where the
## ambient light is below 1: see [PingAmbientLight].

const _Checks := preload("../protocol/checks.gd")
const _Lamp := preload("../host/senses/lights/lamp.gd")
const _Readings := preload("../host/senses/lights/readings.gd")

## Multiplies the light's energy, for gameplay alone.
@export_range(0.0, 4.0, 0.01, "or_greater") var gain := 1.0:
	set(value):
		if _Checks.finite_amount("gain", value):
			gain = value
			_entry.changed()
## The physics layers whose colliders cast its shadows, whether or not Godot draws any. With none it
## shines through walls, and costs no ray.
@export_flags_3d_physics var wall_mask := 1:
	set(value):
		if _Checks.mask("wall_mask", value):
			wall_mask = value
			_entry.changed()

var _entry := _Lamp.new(self)


func _notification(what: int) -> void:
	_entry.notify(what)


func _get_configuration_warnings() -> PackedStringArray:
	var trouble := _Readings.trouble(get_parent(), is_class("CanvasItem"))
	if trouble:
		return [trouble]
	for sibling in get_parent().get_children().slice(0, get_index()):
		if sibling is PingLight3D:
			return ["Its light has another PingLight3D, and so counts twice. Remove one."]
	return []
