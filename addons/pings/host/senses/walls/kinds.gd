@tool
extends RefCounted
## The kinds of node that matter to walls. Those of optional engine modules are named in text.

## Makes a node the actor of all that is below it.
const ACTOR_GROUP := &"ping_actor"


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


static func is_listener(node: Node) -> bool:
	return node is PingListener3D or node is PingListener2D


static func is_shape(node: Node) -> bool:
	if node is CollisionShape3D or node is CollisionPolygon3D:
		return true
	return node is CollisionShape2D or node is CollisionPolygon2D


static func is_convex(shape: Resource) -> bool:
	return not (
		shape is ConcavePolygonShape3D
		or shape is HeightMapShape3D
		or shape is ConcavePolygonShape2D
	)


# Passengers' ears don't make a character of what they ride in.
static func _listens(node: Node) -> bool:
	for child in node.get_children():
		if is_listener(child) or not (is_body(child) or is_map(child)) and _listens(child):
			return true
	return false
