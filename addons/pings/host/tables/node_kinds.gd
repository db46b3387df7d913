@tool
extends RefCounted
## Tells kinds of node apart, also in the editor. Those of optional engine modules are named in
## text, and so are the addon's own, which are built on this.

const _LISTENERS: Array[StringName] = [&"PingListener3D", &"PingListener2D", &"PingGlobalListener"]
const _PLACED_EMITTERS: Array[StringName] = [&"PingEmitter3D", &"PingEmitter2D"]


static func is_listener(node: Node) -> bool:
	return extends_one_of(node, _LISTENERS)


static func is_placed_listener(node: Node) -> bool:
	return is_area(node) and is_listener(node)


static func is_placed_emitter(node: Node) -> bool:
	return extends_one_of(node, _PLACED_EMITTERS)


static func is_eyes(node: Node) -> bool:
	return extends_one_of(node, [&"PingEyes3D", &"PingEyes2D"])


static func is_visible_body(node: Node) -> bool:
	return extends_one_of(node, [&"PingVisible3D", &"PingVisible2D"])


static func is_memory(node: Node) -> bool:
	return extends_one_of(node, [&"PingMemory"])


## The nearest listener above a node, or null.
static func listener_above(node: Node) -> Node:
	var ancestor := node.get_parent()
	while ancestor and not is_listener(ancestor):
		ancestor = ancestor.get_parent()
	return ancestor


## A grid of cells, whose one node stands for the bodies of all of them.
static func is_map(node: Node) -> bool:
	return node is TileMapLayer or node.is_class("GridMap") or node.is_class("TileMap")


static func is_csg(node: Node) -> bool:
	return node.is_class("CSGShape3D")


static func is_area(node: Node) -> bool:
	return node is Area3D or node is Area2D


static func is_body(node: Node) -> bool:
	return node is PhysicsBody3D or node is PhysicsBody2D


static func is_bone(node: Node) -> bool:
	return node is PhysicalBone3D or node is PhysicalBone2D


## What levels are built from. That takes in animatable bodies, such as doors and lifts.
static func is_fixed(node: Node) -> bool:
	return node is StaticBody3D or node is StaticBody2D or is_map(node) or is_csg(node)


## A body that is an actor in its own right. A bone is only a part of one.
static func moves_freely(node: Node) -> bool:
	if node is CharacterBody3D or node is CharacterBody2D:
		return true
	return node is RigidBody3D or node is RigidBody2D and node is not PhysicalBone2D


static func is_character(node: Node) -> bool:
	if node is CharacterBody3D or node is CharacterBody2D or is_bone(node):
		return true
	var is_rigid := node is RigidBody2D or node is RigidBody3D and node is not VehicleBody3D
	return is_rigid and _listens(node)


static func is_shape(node: Node) -> bool:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		return true
	return node is CollisionShape2D or node is CollisionPolygon2D


static func extends_one_of(object: Object, classes: Array[StringName]) -> bool:
	var script: Script = object.get_script()
	while script and script.get_global_name() not in classes:
		script = script.get_base_script()
	return script != null


# Passengers' ears don't make a character of what they ride in.
static func _listens(node: Node) -> bool:
	for child in node.get_children():
		if is_placed_listener(child) or not (is_body(child) or is_map(child)) and _listens(child):
			return true
	return false
