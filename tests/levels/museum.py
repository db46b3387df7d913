"""A small game whose guards move in each of the ways that people make them."""

FILES = {}

FILES["pings/clink.gd"] = """@tool
extends PingSound

@export var metal := "brass"
@export var pitches: Array[float] = [1.0, 2.0]
@export var notes := {"on": Vector2(1, 2)}
@export var shape: Shape3D
var unexported := 1


func _init() -> void:
	radius = 6.0
"""

FILES["pings/key_clink.gd"] = """@tool
extends "clink.gd"

@export var teeth := 3
"""

FILES["pings/coin.tres"] = """[gd_resource type="Resource" format=3]

[ext_resource type="Script" path="res://pings/clink.gd" id="1"]
[ext_resource type="Shape3D" path="res://plinth.tres" id="2"]

[resource]
script = ExtResource("1")
radius = 9.0
corner_loss = 0.25
metal = "gold"
shape = ExtResource("2")
"""

FILES["plinth.tres"] = """[gd_resource type="BoxShape3D" format=3]

[resource]
size = Vector3(1, 2, 1)
"""

FILES["plan.json"] = '{"plinth": [4, 1, 9]}\n'

FILES["next_level.tscn"] = '[gd_scene format=3]\n\n[node name="Next" type="Node3D"]\n'

FILES["guard.tscn"] = """[gd_scene format=3]

[ext_resource type="Script" path="res://addons/pings/nodes/ping_eyes_3d.gd" id="eyes"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_mind.gd" id="mind"]

[node name="Guard" type="CharacterBody3D"]

[node name="Head" type="Node3D" parent="."]
position = Vector3(0, 1.7, 0)

[node name="Eyes" type="Area3D" parent="Head"]
script = ExtResource("eyes")

[node name="Mind" type="Node" parent="."]
script = ExtResource("mind")
"""

FILES["follow.gd"] = """extends Node

const SPEED := 2.0


func _physics_process(delta: float) -> void:
	set("progress", get("progress") + SPEED * delta)
"""

FILES["pace.gd"] = """extends CharacterBody3D

@export var route: Path3D
@export var walk_speed := 1.0

var _time := 0.0


func _physics_process(delta: float) -> void:
	if $Mind.stage:
		return
	_time += delta
	var length := route.curve.get_baked_length()
	position = route.to_global(route.curve.sample_baked(pingpong(_time * walk_speed, length)))
	$Head.rotation.y = sin(_time * TAU / 1.5)
"""

FILES["drift.gd"] = """extends CharacterBody3D


func _physics_process(delta: float) -> void:
	position.x += delta
"""

FILES["museum.gd"] = """extends Node3D

const NEXT := preload("res://next_level.tscn")

var heard := 0


func _ready() -> void:
	var at: Array = JSON.parse_string(FileAccess.get_file_as_string("res://plan.json")).plinth
	var plinth := StaticBody3D.new()
	plinth.add_child(CollisionShape3D.new())
	plinth.get_child(0).shape = load("res://plinth.tres")
	add_child(plinth)
	plinth.position = Vector3(at[0], at[1], at[2])
	$Microphone.on(Ping, func(_ping: Ping, _locality: PingLocality) -> void: heard += 1)
"""

FILES["museum.tscn"] = """[gd_scene format=3]

[ext_resource type="Script" path="res://museum.gd" id="museum"]
[ext_resource type="PackedScene" path="res://guard.tscn" id="guard"]
[ext_resource type="Script" path="res://follow.gd" id="follow"]
[ext_resource type="Script" path="res://pace.gd" id="pace"]
[ext_resource type="Script" path="res://drift.gd" id="drift"]
[ext_resource type="Script" path="res://pings/key_clink.gd" id="key"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_light_3d.gd" id="light"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_visible_3d.gd" id="visible"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_emitter_3d.gd" id="emitter"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_listener_3d.gd" id="listener"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_activator_3d.gd" id="activator"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_paths_3d.gd" id="paths"]

[sub_resource type="Curve3D" id="square"]
closed = true
_data = {
"points": PackedVector3Array(0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,2,0,0, 0,0,0,0,0,0,2,0,2, \
0,0,0,0,0,0,0,0,2),
"tilts": PackedFloat32Array(0, 0, 0, 0)
}
point_count = 4

[sub_resource type="Curve3D" id="line"]
_data = {
"points": PackedVector3Array(0,0,0,0,0,0,0,0,0, 0,0,0,0,0,0,0,0,-2.5),
"tilts": PackedFloat32Array(0, 0)
}
point_count = 2

[sub_resource type="Animation" id="sweep"]
length = 3.0
loop_mode = 1
tracks/0/type = "value"
tracks/0/path = NodePath("Searchlight:rotation")
tracks/0/keys = {
"times": PackedFloat32Array(0, 1.5),
"transitions": PackedFloat32Array(1, 1),
"values": [Vector3(0, 0, 0), Vector3(0, 1, 0)]
}

[sub_resource type="AnimationLibrary" id="library"]
_data = {&"sweep": SubResource("sweep")}

[sub_resource type="Resource" id="keys"]
script = ExtResource("key")
teeth = 5

[sub_resource type="BoxShape3D" id="leaf"]
size = Vector3(1, 2, 0.1)

[sub_resource type="NavigationMesh" id="floor"]
vertices = PackedVector3Array(-20, 0, -20, 20, 0, -20, 20, 0, 20, -20, 0, 20)
polygons = [PackedInt32Array(0, 1, 2, 3)]

[node name="Museum" type="Node3D"]
script = ExtResource("museum")

[node name="Floor" type="NavigationRegion3D" parent="."]
navigation_mesh = SubResource("floor")

[node name="Paths" type="Node3D" parent="Floor"]
script = ExtResource("paths")

[node name="Wall" type="CSGBox3D" parent="."]
position = Vector3(0, 1.5, 6)
use_collision = true
size = Vector3(4, 3, 0.5)

[node name="OpenDoor" type="AnimatableBody3D" parent="."]
position = Vector3(3, 1, 6)

[node name="Leaf" type="CollisionShape3D" parent="OpenDoor"]
shape = SubResource("leaf")
disabled = true

[node name="Start" type="Marker3D" parent="."]
position = Vector3(1, 0, 12)

[node name="Microphone" type="Area3D" parent="."]
position = Vector3(0, 1, 8)
script = ExtResource("listener")

[node name="Thief" type="CharacterBody3D" parent="."]
position = Vector3(-10, 0, -4)
collision_mask = 5

[node name="Visible" type="Node3D" parent="Thief"]
position = Vector3(0, 1.5, 0)
script = ExtResource("visible")

[node name="Keys" type="Node3D" parent="Thief"]
script = ExtResource("emitter")
ping = SubResource("keys")

[node name="Square" type="Path3D" parent="."]
position = Vector3(10, 0, 0)
curve = SubResource("square")

[node name="Follow" type="PathFollow3D" parent="Square"]
rotation_mode = 1
script = ExtResource("follow")

[node name="Rider" parent="Square/Follow" instance=ExtResource("guard")]

[node name="Line" type="Path3D" parent="."]
position = Vector3(-10, 0, 0)
curve = SubResource("line")

[node name="Pacer" parent="." node_paths=PackedStringArray("route") instance=ExtResource("guard")]
position = Vector3(-10, 0, 0)
script = ExtResource("pace")
route = NodePath("../Line")

[node name="Sleeper" parent="." instance=ExtResource("guard")]
position = Vector3(0, 0, -15)
script = ExtResource("drift")

[node name="Activator" type="VisibleOnScreenNotifier3D" parent="Sleeper"]
script = ExtResource("activator")

[node name="Searchlight" type="SpotLight3D" parent="."]
position = Vector3(0, 5, 0)

[node name="PingLight" type="Node3D" parent="Searchlight"]
script = ExtResource("light")

[node name="Player" type="AnimationPlayer" parent="."]
libraries/ = SubResource("library")
autoplay = &"sweep"
"""

FILES["flip.gd"] = """extends Node2D

var _time := 0.0


func _physics_process(delta: float) -> void:
	_time += delta
	scale.x = 1.0 if fmod(_time, 2.0) < 1.0 else -1.0
"""

FILES["latecomer.gd"] = """extends Node2D

var beat := ^"../Line"
var speed := 20
"""

# As pixel-art games are: drawn in a viewport of its own, with a sentry who turns by being mirrored.
FILES["attic.tscn"] = """[gd_scene format=3]

[ext_resource type="Script" path="res://addons/pings/nodes/ping_eyes_2d.gd" id="eyes"]
[ext_resource type="Script" path="res://flip.gd" id="flip"]
[ext_resource type="Script" path="res://follow.gd" id="follow"]
[ext_resource type="Script" path="res://latecomer.gd" id="latecomer"]

[sub_resource type="Curve2D" id="line"]
_data = {"points": PackedVector2Array(0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 100, 0)}
point_count = 2

[sub_resource type="RectangleShape2D" id="crate"]

[node name="Attic" type="Control"]

[node name="View" type="SubViewport" parent="."]

[node name="Crate" type="StaticBody2D" parent="View"]

[node name="Shape" type="CollisionShape2D" parent="View/Crate"]
shape = SubResource("crate")

[node name="Sentry" type="Node2D" parent="View"]
position = Vector2(50, 40)
script = ExtResource("flip")

[node name="Eyes" type="Area2D" parent="View/Sentry"]
position = Vector2(4, -10)
script = ExtResource("eyes")

[node name="Line" type="Path2D" parent="View"]
curve = SubResource("line")

[node name="Idle" type="PathFollow2D" parent="View/Line"]

[node name="Eyes" type="Area2D" parent="View/Line/Idle"]
script = ExtResource("eyes")

[node name="Creeper" type="PathFollow2D" parent="View/Line"]
script = ExtResource("follow")

[node name="Eyes" type="Area2D" parent="View/Line/Creeper"]
script = ExtResource("eyes")

[node name="Latecomer" type="Node2D" parent="View"]
position = Vector2(0, 60)
script = ExtResource("latecomer")

[node name="Eyes" type="Area2D" parent="View/Latecomer"]
script = ExtResource("eyes")
"""

FILES["fall.gd"] = """extends CharacterBody3D


func _ready() -> void:
	shape_owner_add_shape(create_shape_owner(self), CapsuleShape3D.new())
	add_child(PingListener3D.new())
	get_child(0).name = name + "sEars"


func _physics_process(delta: float) -> void:
	velocity += get_gravity() * delta
	move_and_slide()
"""

FILES["loft.tscn"] = """[gd_scene format=3]

[ext_resource type="Script" path="res://fall.gd" id="fall"]

[node name="Loft" type="Node3D"]

[node name="Floor" type="CSGBox3D" parent="."]
position = Vector3(0, -0.5, 0)
use_collision = true
size = Vector3(10, 1, 10)

[node name="Walker" type="CharacterBody3D" parent="."]
position = Vector3(0, 3, 0)
script = ExtResource("fall")

[node name="Drone" type="CharacterBody3D" parent="."]
position = Vector3(3, 3, 0)
motion_mode = 1
script = ExtResource("fall")

[node name="Diver" type="CharacterBody3D" parent="."]
position = Vector3(9, 3, 0)
script = ExtResource("fall")
"""

# It exports the museum in each way, good and bad.
FILES["driver.gd"] = """extends Node


func _ready() -> void:
	var out := "res://out/%s-" % Pings.transport
	for called in ["attic", "loft"]:
		var scene: Node = load("res://%s.tscn" % called).instantiate()
		add_child(scene)
		await Pings.export_level(out + called + ".level", 0.0, scene)
		scene.free()
	var museum: Node = load("res://museum.tscn").instantiate()
	add_child(museum)
	print("paths ", await Pings.export_level(out + "paths.level", 0.0, museum))
	Pings.set_budget(50)
	get_tree().paused = true
	var watch := func() -> void: await Pings.export_level(out + "watched.level", 8.0, museum)
	watch.call()
	await get_tree().create_timer(1.0).timeout
	Pings.emit_at(Ping.new(), museum.get_node("Microphone").position)
	print("whole ", await Pings.export_level(out + "whole.level"))
	print("put back ", get_tree().paused, " ", museum.get_node("Thief").process_mode, " ",
		museum.get_node("Sleeper/Activator").ai_mode)
	get_tree().paused = false
	Pings.step(0.1)
	print("heard ", museum.heard)
	Pings.emit_at(Ping.new(), museum.get_node("Microphone").position)
	Pings.step(0.1)
	print("then ", museum.heard)

	var region := NavigationRegion3D.new()
	region.navigation_mesh = NavigationMesh.new()
	region.add_child(StaticBody3D.new())
	var ground := BoxShape3D.new()
	ground.size = Vector3(150, 1, 150)
	region.get_child(0).shape_owner_add_shape(region.get_child(0).create_shape_owner(self), ground)
	region.position.x = 200.0
	museum.add_child(region)
	region.bake_navigation_mesh()
	print("baked ", await Pings.export_level(out + "baked.level"), " ", get_tree().paused)

	var refused := [await Pings.export_level(""), await Pings.export_level("res://museum.tscn")]
	refused.append(await Pings.export_level("res://museum.gd/a.level"))
	refused.append(await Pings.export_level(out + "paths.level", NAN))
	get_tree().create_timer(0.5).timeout.connect(get_tree().set_pause.bind(true))
	refused.append(await Pings.export_level(out + "paths.level", 1.0))
	get_tree().create_timer(0.5).timeout.connect(museum.queue_free)
	refused.append(await Pings.export_level(out + "paths.level", 1.0, museum))
	print("refused ", refused.count(false))
	Pings.export_level(out + "paths.level")
	get_tree().quit()
"""

FILES["driver.tscn"] = """[gd_scene format=3]

[ext_resource type="Script" path="res://driver.gd" id="driver"]

[node name="Driver" type="Node"]
script = ExtResource("driver")
"""


def write_into(game):
    for name, text in FILES.items():
        game.write(name, text)
