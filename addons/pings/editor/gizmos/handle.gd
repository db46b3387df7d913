@tool
extends RefCounted
## A number that is set by dragging a point along a line.

const _FAR := 1e4

var object: Object
var property: StringName
## The component of a vector property, or -1.
var index := -1
var origin: Vector3
## The way that the point goes when the number grows by 1.
var direction: Vector3


func value() -> Variant:
	return object.get(property)


func place() -> Vector3:
	return origin + direction * (value() if index < 0 else value()[index])


## Where a camera's ray would take it, or null.
func point_under(eye: Vector3, ray: Vector3) -> Variant:
	var end := origin + direction.normalized() * _FAR
	return Geometry3D.get_closest_points_between_segments(origin, end, eye, eye + ray * _FAR)[0]


func drag_to(point: Vector3, snap: float) -> void:
	var along := (point - origin).dot(direction) / direction.length_squared()
	# A range of 0 is no range, and its handle would vanish in the middle of the drag.
	var number := maxf(snappedf(along, snap), snap if property.ends_with("range") else 0.0)
	object.set_indexed(str(property) if index < 0 else "%s:%s" % [property, "xyz"[index]], number)


func end_drag(before: Variant, cancels: bool) -> void:
	if cancels:
		object.set(property, before)
		return
	var undo := EditorInterface.get_editor_undo_redo()
	var scene := EditorInterface.get_edited_scene_root()
	undo.create_action("Set " + property, UndoRedo.MERGE_DISABLE, scene)
	undo.force_fixed_history()
	undo.add_do_property(object, property, value())
	undo.add_undo_property(object, property, before)
	undo.commit_action()
