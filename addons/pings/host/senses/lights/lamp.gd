@tool
extends "../../tables/node_entry.gd"
## The row of a PingLight, which is read off the light above it.

const _Constants := preload("../../../protocol/constants.gd")
const _Glow := preload("glow.gd")
const _Places := preload("../../tables/places.gd")
const _Readings := preload("readings.gd")

var _light: Node
# What the core was last told. The state is empty under a node that is no light.
var _state := []
var _place: Vector3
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
	if _state and _Readings.state(_light) != _state or _glow and not _glow.is_registered:
		changed()


## For any other: it counts only if it has come or grown further than the core allows for.
func look() -> void:
	if not _state:
		return
	var gain := _Places.position_of(_light).distance_to(_place) + _Readings.reach(_light) - _reach
	if gain > _reach * _Constants.LAMP_SLACK:
		changed()


func row() -> Dictionary:
	var light := _light if _Readings.is_light(_light, node is Node2D) else null
	var columns := _Readings.columns(light)
	if not _is_sound(columns):
		light = null
		columns = _Readings.columns(null)
	_state = _Readings.state(_light) if _Readings.is_light(_light, node is Node2D) else []
	_place = columns.position
	_reach = columns.range
	_glow = registry.glow_of(light.texture) if light is PointLight2D and light.texture else null
	columns.energy *= node.gain
	columns.name = _name()
	columns.space = _Places.space_of(node, node is Node2D)
	columns.polled = true
	columns.wall_mask = node.wall_mask
	columns.glow = _glow.id if _glow else 0
	return columns


func _entered() -> void:
	_light = node.get_parent()
	_state = []
	node.set_notify_transform(true)
	registry.watched[self] = true
	if not _Readings.is_light(_light, node is Node2D):
		var trouble := _Readings.trouble(_light, node is Node2D)
		push_warning("Pings: %s does nothing. %s" % [node.get_path(), trouble])


func _exiting() -> void:
	registry.moved.erase(self)
	remove()


# Most lights keep the name of their class, which says less than that of what they are in.
func _name() -> String:
	var holder := _light.get_parent()
	return str(_light.name) if _Places.is_level(holder) else "%s/%s" % [holder.name, _light.name]


func _is_sound(columns: Dictionary) -> bool:
	var sum: Vector3 = columns.position + columns.facing + columns.centre + columns.half_x
	var numbers: float = columns.energy + columns.decay + columns.angle + columns.angle_decay
	if sum.is_finite() and is_finite(numbers) and columns.range >= 0.0:
		return true
	if not _has_warned:
		_has_warned = true
		var text := "Pings: %s is dark until its place and values are finite, and its range 0 or more."
		push_warning(text % _light.get_path())
	return false
