@tool
extends "../../tables/node_entry.gd"
## The view zones of a PingEyes3D or PingEyes2D. Its listener has an entry of its own.

const _Bodies := preload("../bodies.gd")
const _Constants := preload("../../../protocol/constants.gd")

const _PIXELS_A_METRE := 32.0

var _zones: Array[PingViewZone] = []
var _warned := PackedStringArray()


func _init(eyes: Node) -> void:
	super(eyes, "Eyes")


static func usual_zones(eyes: Node) -> Array[PingViewZone]:
	var zones: Array[PingViewZone] = []
	for usual: Array in _Constants.USUAL_ZONES:
		var zone := PingViewZone.new()
		zone.resource_name = usual[0]
		zone.angle = usual[1]
		zone.height = 0.0 if eyes is CanvasItem else usual[2]
		zone.range = usual[3] * (_PIXELS_A_METRE if eyes is CanvasItem else 1.0)
		zone.gain = usual[4]
		zones.append(zone)
	return zones


## Like the two below, it only reads properties, so it works in the editor.
static func zones_of(eyes: Node) -> Array[PingViewZone]:
	return eyes.zones.filter(is_instance_valid)


static func row_of(eyes: Node, listener_id: int) -> Dictionary:
	var numbers := PackedFloat64Array()
	var names := PackedStringArray()
	for zone in zones_of(eyes):
		var reach := _Checks.as_radius(zone.range)
		numbers.append_array([zone.angle, height_of(zone, eyes), reach, zone.gain, zone.falloff])
		names.append(zone.resource_name)
	var columns := {listener = listener_id, zones = numbers, zone_names = names}
	columns.is_body_a_guess = not (is_instance_valid(eyes.body) or _Bodies.actor_of(eyes))
	return columns.merged(properties_of(eyes, "Eyes"))


static func warnings(eyes: Node) -> PackedStringArray:
	var zones: Array[PingViewZone] = eyes.zones
	if zones.is_empty():
		return ["It has no zones, so it sees nothing. Add a PingViewZone."]
	var found := PackedStringArray()
	for index in zones.size():
		var zone := zones[index]
		if not zone:
			found.append("Zone %d is empty. Give it a PingViewZone, or remove it." % index)
		elif not (zone.range and zone.angle):
			var lacked := "angle" if zone.range else "range"
			found.append("Zone %d sees nothing. Give it more %s than 0." % [index, lacked])
		elif zones.slice(0, index).any(_covers.bind(zone, eyes)):
			var text := "Zone %d never counts, since an earlier one covers it. Move it ahead of that."
			found.append(text % index)
	return found


static func height_of(zone: PingViewZone, eyes: Node) -> float:
	return 0.0 if eyes is CanvasItem else minf(zone.height, 180.0)


func zones_changed() -> void:
	for zone in _zones:
		if zone.changed.is_connected(_on_zone_changed):
			zone.changed.disconnect(_on_zone_changed)
	_zones = zones_of(node)
	for zone in _zones:
		if not zone.changed.is_connected(_on_zone_changed):
			zone.changed.connect(_on_zone_changed)
	_on_zone_changed()


func notify(what: int) -> void:
	if what == Node.NOTIFICATION_ENTER_TREE:
		zones_changed()  # No setter runs for the usual zones.
	super(what)


func row() -> Dictionary:
	var troubles := warnings(node) if node.zones else PackedStringArray()
	for trouble in troubles:
		if trouble not in _warned:
			_warned.append(trouble)
			push_warning("Pings: %s: %s" % [node.get_path(), trouble])
	return row_of(node, tables.registries.Listeners.of(node).id)


func _entered() -> void:
	tables.body_named.connect(_on_body_named)


func _exiting() -> void:
	tables.body_named.disconnect(_on_body_named)
	super()


func _on_body_named(listener: Node) -> void:
	if listener == node:
		changed()


func _on_zone_changed() -> void:
	changed()
	if Engine.is_editor_hint():
		node.update_configuration_warnings()
		if node is Node3D:
			node.update_gizmos()


static func _covers(earlier: PingViewZone, zone: PingViewZone, eyes: Node) -> bool:
	if not earlier or earlier.range < zone.range or earlier.angle < zone.angle:
		return false
	var above := height_of(earlier, eyes)
	var height := height_of(zone, eyes)
	if above:
		return above >= (height if height else minf(zone.angle, 180.0))
	return not height or earlier.angle == 360.0
