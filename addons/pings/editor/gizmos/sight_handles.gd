@tool
extends RefCounted
## The handles of view zones and of a body's points.

const _AngleHandle := preload("angle_handle.gd")
const _Eyes := preload("../../host/senses/sight/eyes.gd")
const _Handle := preload("handle.gd")
const _PointHandle := preload("point_handle.gd")
const _ZoneLines := preload("../../debug/zone_lines.gd")


## For each zone: its range, its width and, if it has one, its height.
static func of_eyes(eyes: Node) -> Array[_Handle]:
	var handles: Array[_Handle] = []
	var frame := _ZoneLines.frame_of(eyes)
	for zone in _Eyes.zones_of(eyes):
		if zone.range == INF or not frame.basis.x:
			continue
		handles.append(_aimed(_Handle.new(), zone, &"range", frame.origin, frame.basis.x))
		handles.append(_on_arc(zone, &"angle", frame, frame.basis.y, 360.0))
		if _Eyes.height_of(zone, eyes):
			handles.append(_on_arc(zone, &"height", frame, frame.basis.z, 180.0))
	return handles


static func of_visible(visible: Node) -> Array[_Handle]:
	var handles: Array[_Handle] = []
	for index: int in visible.points.size():
		handles.append(_aimed(_PointHandle.new(), visible, &"points", Vector3.ZERO, Vector3.ZERO))
		handles[-1].index = index
	return handles


static func _on_arc(
	zone: PingViewZone, property: StringName, frame: Transform3D, side: Vector3, most: float
) -> _Handle:
	var handle := _AngleHandle.new()
	handle.side = side * zone.range
	handle.most = most
	return _aimed(handle, zone, property, frame.origin, frame.basis.x * zone.range)


static func _aimed(
	handle: _Handle, object: Object, property: StringName, origin: Vector3, direction: Vector3
) -> _Handle:
	handle.object = object
	handle.property = property
	handle.origin = origin
	handle.direction = direction
	return handle
