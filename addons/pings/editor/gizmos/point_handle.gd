@tool
extends "handle.gd"
## The point at [member index] in an array of a node's own points, which is dragged across the view.

const _Places := preload("../../host/tables/places.gd")


func value() -> Variant:
	return object.get(property).duplicate()


func place() -> Vector3:
	var point: Variant = object.global_transform * value()[index]
	return _Places.from_2d(point) if point is Vector2 else point


func point_under(eye: Vector3, ray: Vector3) -> Variant:
	return Plane(ray, place()).intersects_ray(eye, ray)


func drag_to(point: Vector3, snap: float) -> void:
	var points: Variant = value()
	if object is Node2D:
		points[index] = object.to_local(Vector2(point.x, point.y)).snappedf(snap)
	else:
		points[index] = object.to_local(point).snappedf(snap)
	object.set(property, points)
