extends RefCounted
## Finds the patrols that paths give: a PathFollow, or a script's variable that holds a path.

const _Poses := preload("poses.gd")
const _SceneFacts := preload("scene_facts.gd")

## The names that a speed goes by, the likeliest first. Each may also be a constant, in capitals.
const SPEEDS: Array[String] = ["patrol_speed", "walk_speed", "speed", "move_speed"]

const _STRIDE_3D := 0.05
const _STRIDE_2D := 1.6
const _MOST_STRIDES := 20_000
# In strides. From further away, an actor first walks to the start of his path.
const _ON_THE_PATH := 10.0

## The node paths of those that have a path, but no speed.
var unpaced := PackedStringArray()

var _scene: _SceneFacts


func _init(scene: _SceneFacts) -> void:
	_scene = scene


## By node path: the poses, and the time that they loop from.
func gather() -> Dictionary:
	var walks := {}
	var walker: Node
	for node in _scene.carriers:
		if node == _scene.root or walker and walker.is_ancestor_of(node):
			continue
		var is_follower := node is PathFollow3D or node is PathFollow2D
		var path := node.get_parent() if is_follower else _path_named_by(node)
		if not (_is_path(path) and path.curve and path.curve.get_baked_length() > 0.0):
			continue
		walker = node
		var speed := _speed_of([node] + node.get_children() + [path] if is_follower else [node])
		if is_nan(speed):
			unpaced.append(_scene.path_of(node))
		elif speed != 0.0:
			var walk := _follow(node, speed) if is_follower else _walk(node, path, absf(speed))
			walks[_scene.path_of(node)] = walk
	return walks


# Godot knows best how a follower turns, so it is moved along and then put back.
static func _follow(follower: Node, speed: float) -> Dictionary:
	var start: float = follower.progress
	var before: Variant = follower.transform
	var length: float = follower.get_parent().curve.get_baked_length()
	var way := length if follower.loop else length - start if speed > 0.0 else start
	var poses := _Poses.new(follower.global_transform)
	var strides := _strides(follower, way)
	for stride in strides + 1:
		var walked := way * stride / strides
		follower.progress = start + walked * signf(speed)
		poses.add(walked / absf(speed), follower.global_transform)
	follower.progress = start
	follower.transform = before
	return poses.columns().merged({loop_from = 0.0 if follower.loop else way / absf(speed)})


# He keeps his height over the path, and faces the way that he goes.
static func _walk(actor: Node, path: Node, speed: float) -> Dictionary:
	var at := _Poses.in_3d(actor.global_transform)
	var up := Vector3.BACK if actor is Node2D else Vector3.UP
	var facing := (at.basis.x if actor is Node2D else -at.basis.z).slide(up).normalized()
	var lap := _lap_of(path)
	var first := _nearest(lap, at.origin, facing, up, _stride_of(actor))
	var lift := (at.origin - lap[first]).project(up)
	var is_on_it := (at.origin - lap[first] - lift).length() <= _ON_THE_PATH * _stride_of(actor)
	var points := lap.slice(first) + lap.slice(0, first + 1)
	if not is_on_it:
		points = PackedVector3Array([at.origin - lift]) + lap + lap.slice(0, 1)
	var poses := _Poses.new(at)
	var time := 0.0
	var basis := at.basis
	for index in points.size():
		time += points[index].distance_to(points[maxi(index - 1, 0)]) / speed
		var ahead := mini(index + 1, points.size() - 1)
		var way := (points[ahead] - points[ahead - 1]).slide(up)
		if not way.is_zero_approx():
			basis = at.basis.rotated(up, facing.signed_angle_to(way, up))
		poses.add(time, Transform3D(basis, points[index] + lift))
		if index == 0 and not is_on_it:  # Or he would turn all the way there.
			poses.add(
				0.99 * way.length() / speed, Transform3D(basis, points[0] + lift + 0.99 * way)
			)
	var lead_in := 0.0 if is_on_it else points[0].distance_to(points[1]) / speed
	return poses.columns().merged({loop_from = lead_in})


# Once round, without the first point again. An open path is walked there and back.
static func _lap_of(path: Node) -> PackedVector3Array:
	var length: float = path.curve.get_baked_length()
	var strides := _strides(path, length)
	var points := PackedVector3Array()
	for stride in strides + 1:
		var point: Variant = path.to_global(path.curve.sample_baked(length * stride / strides))
		points.append(point if point is Vector3 else Vector3(point.x, point.y, 0.0))
	var back := points.slice(1, -1)
	back.reverse()
	var is_closed := points[0].distance_to(points[-1]) <= _stride_of(path)
	return points.slice(0, -1) if is_closed else points + back


# Where a lap passes a place twice, he is on the stretch that he faces along.
static func _nearest(
	lap: PackedVector3Array, place: Vector3, facing: Vector3, up: Vector3, stride: float
) -> int:
	var costs := []
	for index in lap.size():
		var way := lap[index].direction_to(lap[(index + 1) % lap.size()])
		var gap := place - lap[index]
		costs.append(gap.slide(up).length() + 0.1 * absf(gap.dot(up)) - stride * way.dot(facing))
	return costs.find(costs.min())


static func _path_named_by(node: Node) -> Node:
	var script: Script = node.get_script()
	for property in script.get_script_property_list() if script else []:
		var value: Variant = node.get(property.name)
		if value is NodePath and value:
			value = node.get_node_or_null(value)
		# One that is below the node would move with it, so that node is a room or a spawner.
		if _is_path(value) and value is Node2D == node is Node2D and not node.is_ancestor_of(value):
			return value if value.is_inside_tree() else null
	return null


static func _is_path(value: Variant) -> bool:
	return is_instance_valid(value) and (value is Path3D or value is Path2D)


# NAN if none of them has one.
static func _speed_of(holders: Array) -> float:
	for holder: Node in holders:
		for name in SPEEDS:
			for value: Variant in [holder.get(name), holder.get(name.to_upper())]:
				if (value is float or value is int) and is_finite(value):
					return value
	return NAN


static func _strides(node: Node, length: float) -> int:
	return clampi(ceili(length / _stride_of(node)), 2, _MOST_STRIDES)


static func _stride_of(node: Node) -> float:
	return _STRIDE_2D if node is Node2D else _STRIDE_3D
