@tool
extends "../../tables/node_entry.gd"
## The row of a PingLight, which is read off the light above it.

const _Constants := preload("../../../protocol/constants.gd")
const _Glow := preload("glow.gd")
const _Places := preload("../../tables/places.gd")
const _Readings := preload("readings.gd")

# Null under a node that is no light.
var _light: Node
# What the core was last told.
var _stirrings: Dictionary
var _settings: Array
var _reach: float
var _glow: _Glow
var _has_warned := false


func _init(own_node: Node) -> void:
	super(own_node, "Lights")


func notify(what: int) -> void:
	match what:
		Node3D.NOTIFICATION_TRANSFORM_CHANGED when is_registered:
			# Until it is next looked at, further moves cost nothing.
			node.set_notify_transform(false)
			registry.moved[self] = true
		Node3D.NOTIFICATION_ENTER_WORLD, CanvasItem.NOTIFICATION_WORLD_2D_CHANGED:
			changed()
		_:
			super(what)


## For one that is near a point: any change counts.
func read() -> void:
	if is_changed or not _light:
		return
	var now := _Readings.stirrings(_light)
	if _Readings.settings(_light) != _settings or _glow and not _glow.is_registered:
		changed()
	elif now != _stirrings and not _is_sound(now):
		changed()
	elif now != _stirrings:
		_stirrings = now
		registry.stir(now.merged({id = id, energy = now.energy * node.gain}, true))


## For any other: it counts only if it has come or grown further than the core allows for.
func look() -> void:
	if is_changed or not _light:
		return
	var way := _Places.position_of(_light).distance_to(_stirrings.position)
	if way + _Readings.reach(_light) > _reach * (1.0 + _Constants.LAMP_SLACK):
		read()


func row() -> Dictionary:
	var columns := row_of(node, _light)
	var is_sound := _is_sound(columns)
	if not is_sound:
		_warn_once()
		columns = row_of(node, null)
	_stirrings = _Readings.stirrings(_light if is_sound else null)
	_settings = _Readings.settings(_light) if is_sound else []
	_reach = columns.range
	_glow = registry.glow_of(_light.texture) if _light is PointLight2D and _light.texture else null
	return columns.merged({polled = true, glow = _glow.id if _glow else 0})


## Without its glow. It calls no script, so it works in the editor. With no light it is dark.
static func row_of(lamp: Node, light: Node) -> Dictionary:
	var columns := _Readings.shape(light).merged(_Readings.stirrings(light))
	columns.energy *= lamp.gain
	columns.name = _name_of(lamp.get_parent())
	columns.space = _Places.space_of(lamp, lamp is Node2D)
	columns.wall_mask = lamp.wall_mask
	return columns


func _entered() -> void:
	var parent := node.get_parent()
	_light = parent if _Readings.is_light(parent, node is Node2D) else null
	node.set_notify_transform(true)
	registry.watched[self] = true
	if not _light:
		var trouble := _Readings.trouble(parent, node is Node2D)
		push_warning("Pings: %s does nothing. %s" % [node.get_path(), trouble])


func _exiting() -> void:
	registry.moved.erase(self)
	remove()


# Most lights keep the name of their class, which says less than that of what they are in.
static func _name_of(light: Node) -> String:
	var holder := light.get_parent()
	return str(light.name) if _Places.is_level(holder) else "%s/%s" % [holder.name, light.name]


static func _is_sound(columns: Dictionary) -> bool:
	for value: Variant in columns.values():
		if value is Vector3 and not value.is_finite() or value is float and not is_finite(value):
			return false
	return columns.get(&"range", 0.0) >= 0.0


func _warn_once() -> void:
	if not _has_warned:
		_has_warned = true
		var text := "Pings: %s is dark until its place and values are finite, and its range 0 or more."
		push_warning(text % _light.get_path())
