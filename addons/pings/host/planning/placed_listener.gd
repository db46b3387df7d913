@tool
extends "listener.gd"
## A 3D or 2D listener, whose node is an area: inert to physics, and perhaps sized by a round shape.

const _INERT := {collision_layer = 0, collision_mask = 0, monitoring = false, monitorable = false}

var _shape_nodes: Array[Node] = []
var _has_new_children := false
var _sent_radius := 0.0


func _init(area: Node) -> void:
	super(area)
	for property: StringName in _INERT:
		area.set(property, _INERT[property])
	if Engine.is_editor_hint():
		area.create_shape_owner(area)  # Silences the warning that the area has no shape.


## Those of the inert properties that a user has turned on. Scenes don't store a value that is
## Godot's own default, so without this record it would come back as the inert one.
func turned_on() -> Dictionary:
	var values := {}
	for property: StringName in _INERT:
		if node.get(property) != _INERT[property]:
			values[property] = node.get(property)
	return values


func turn_on(values: Dictionary) -> void:
	for property: StringName in _INERT:
		if values.has(property):
			node.set(property, values[property])


## The first sphere or circle of these nodes, or null.
static func round_shape_of(nodes: Array[Node]) -> Resource:
	for each: Variant in nodes:
		var shape: Resource = each.shape if is_instance_valid(each) and _is_shape(each) else null
		if shape is SphereShape3D or shape is CircleShape2D:
			return shape
	return null


func radius_or(own_radius: float) -> float:
	var shape := _round_shape()
	return shape.radius if shape else own_radius


func may_set_radius() -> bool:
	if _round_shape() and not Engine.is_editor_hint():
		return _Checks.fail("the radius of %s comes from the shape under it; set that." % node.name)
	return true


func body_changed() -> void:
	changed()
	if tables:
		tables.body_named.emit(node)


func validate_property(property: Dictionary) -> void:
	if property.name == "radius" and _round_shape():
		property.usage = PROPERTY_USAGE_EDITOR | PROPERTY_USAGE_READ_ONLY


func look() -> void:
	if node.radius != _sent_radius:
		changed()


func row() -> Dictionary:
	# Replacing a CollisionShape's shape sends no signal.
	if _shapes():
		_sent_radius = node.radius
		registry.watched[self] = true
	else:
		registry.watched.erase(self)
	return super()


func _children_changed() -> void:
	_has_new_children = true
	changed()


# The shape that gives the listener its radius, or null.
func _round_shape() -> Resource:
	var shape := round_shape_of(_shapes())
	if shape and not shape.changed.is_connected(changed):
		shape.changed.connect(changed)
	return shape


# Found when asked for, since a listener may get thousands of children one by one.
func _shapes() -> Array[Node]:
	if _has_new_children:
		_has_new_children = false
		_shape_nodes = node.get_children().filter(_is_shape)
	return _shape_nodes


static func _is_shape(child: Node) -> bool:
	return child is CollisionShape3D or child is CollisionShape2D
