@tool
class_name PingSenseWall
extends PingWall
## A [PingWall] with shares of its own for sight and scent: glass, smoke, a bush or water.
##
## [member PingWall.transmission] is for sound and other occluded pings.

## The share of sight and light that passes: 1 for glass, about 0.2 for smoke. At -1 it is the same
## as [member PingWall.transmission].
@export_range(0.0, 1.0, 0.01, "or_less") var sight_transmission := -1.0:
	set(value):
		if value == -1.0 or _Checks.share("sight_transmission", value):
			sight_transmission = value
			transmission = transmission
## The share of a scent that passes: 0 for water. At -1 it is the same as
## [member PingWall.transmission].
@export_range(0.0, 1.0, 0.01, "or_less") var scent_transmission := -1.0:
	set(value):
		if value == -1.0 or _Checks.share("scent_transmission", value):
			scent_transmission = value
			transmission = transmission
