@tool
extends "handle.gd"
## A full angle in degrees, which is set by dragging one end of its arc round.
##
## [member direction] leads from the origin to the middle of the arc.

const _SNAP := 1.0

## As long as [member direction], and square to it.
var side: Vector3
var most := 360.0


func place() -> Vector3:
	var half: float = deg_to_rad(value()) / 2.0
	return origin + direction * cos(half) + side * sin(half)


func point_under(eye: Vector3, ray: Vector3) -> Variant:
	return Plane(direction.cross(side).normalized(), origin).intersects_ray(eye, ray)


func drag_to(point: Vector3, _snap: float) -> void:
	var half := atan2(absf((point - origin).dot(side)), (point - origin).dot(direction))
	object.set(property, clampf(snappedf(2.0 * rad_to_deg(half), _SNAP), _SNAP, most))
