"""The scenes and scripts of the game that the editor tests open."""

NODES = "res://addons/pings/nodes"

STORY = """extends Node3D
func _ready():
	for place in [["Near", 3.0], ["Far", 8.4]]:
		var ears := PingListener3D.new()
		ears.name = place[0]
		ears.position.x = place[1]
		add_child(ears)
		ears.on(KnockPing, _on_knock.bind(ears))
	var knock := KnockPing.new()
	knock.names = ["[b]bold[/b]"]
	Pings.emit(knock, self)
	await get_tree().physics_frame
	await get_tree().physics_frame
	$Far.position.x = 1
	print("overlay: ", Pings.show_overlay)

func _on_knock(_ping, _locality, ears):
	var alarm := Ping.new()
	alarm.category = &"alarms"
	alarm.delay = 1.0
	Pings.emit(alarm, ears)
	return Ping.Response.ACKNOWLEDGE
"""

# Ann is alarmed at 0.5 s, and tells Bob. Once the test has looked, Bob finds out for himself.
GUARDS = """extends Node3D
func _ready():
	await get_tree().create_timer(0.5).timeout
	$Ann/Mind.raise_awareness(self, 1.0, Vector3(1, 0, 2))
	while not FileAccess.file_exists("res://looked"):
		await get_tree().process_frame
	$Bob/Mind.raise_awareness(self, 1.0, Vector3(-2, 0, 0))
"""

FLOOD = """extends Node3D
var emitted := 0
var seconds := float(OS.get_environment("PINGS_SOAK_FLOOD_SECONDS"))
func _ready():
	for index in 100:
		var ears := PingListener3D.new()
		ears.position.x = index
		add_child(ears)
		ears.on(KnockPing, func(_ping, _locality): pass)

func _physics_process(_delta):
	while emitted < int(minf(Pings.time, seconds) * 1000):
		emitted += 1
		Pings.emit_at(KnockPing.new(), Vector3(emitted % 100, 0, 4), self)
"""


def scene(nodes, resources=""):
    """Each node is its path, type, script or None, and further lines."""
    scripts = {script: f"s{n}" for n, (_, _, script, *_) in enumerate(nodes) if script}
    text = "[gd_scene format=3]\n"
    for script, key in scripts.items():
        path = script if script.startswith("res:") else f"{NODES}/ping_{script}.gd"
        text += f'[ext_resource type="Script" path="{path}" id="{key}"]\n'
    text += resources
    for index, (path, kind, script, *lines) in enumerate(nodes):
        parent, _, name = path.rpartition("/")
        where = f' parent="{parent or "."}"' if index else ""
        linked = ", ".join(f'"{line.split()[0]}"' for line in lines if "NodePath" in line)
        text += (
            f'[node name="{name}" type="{kind}"{where} node_paths=PackedStringArray({linked})]\n'
        )
        text += f'script = ExtResource("{scripts[script]}")\n' if script else ""
        text += "".join(f"{line}\n" for line in lines)
    return text


def at(x, z=0):
    return f"position = Vector3({x}, 0, {z})"


def knock(radius):
    head = '[ext_resource type="Script" path="res://knock_ping.gd" id="knock"]\n'
    head += '[sub_resource type="Resource" id="ping"]\nscript = ExtResource("knock")\n'
    return f"{head}radius = {radius}\noccluded = true\n"


LEVEL_3D = scene(
    [
        ("Level", "Node3D", None),
        ("Bell", "Node3D", "emitter_3d", 'ping = SubResource("ping")'),
        ("Near", "Area3D", "listener_3d", at(3), "radius = 2.0", "scale = Vector3(2, 2, 2)"),
        ("Near/Radio", "Node", "forwarder", 'nodes = [NodePath("../../Far")]'),
        ("Far", "Area3D", "res://no_tool.gd", at(7, -4)),
        (
            "Far/Armour",
            "Node",
            "forwarder",
            'nodes = [NodePath("../../Eyes")]',
            "shields = true",
            "enabled = true",
        ),
        ("Eyes", "Area3D", "listener_3d", at(-4, -1), "cone_angle = 70.0", "max_range = 4.0"),
        ("Shaped", "Area3D", "listener_3d", at(0, 3)),
        ("Shaped/Shape", "CollisionShape3D", None, 'shape = SubResource("ball")'),
        ("Curtain", "StaticBody3D", None, at(0, 1.5)),
        ("Curtain/Shape", "CollisionShape3D", None, 'shape = SubResource("box")'),
        ("Curtain/Wall", "Node", "wall", "transmission = 0.4"),
        ("Camera", "Node3D", "observer_3d", at(-5, 3), "radius = 1.5"),
        ("Lamp", "OmniLight3D", None, at(4, 4)),
        ("Lamp/Counts", "Node3D", "light_3d"),
        ("Pump", "Node3D", "noise_3d", at(6, 1), "radius = 1.0"),
        ("Hall", "Node3D", "room_3d", at(0, -6)),
        ("Door", "Node3D", "portal_3d", at(0, -4), 'room_a = NodePath("../Hall")'),
    ],
    knock(4.0)
    + '[sub_resource type="SphereShape3D" id="ball"]\nradius = 2.0\n'
    + '[sub_resource type="BoxShape3D" id="box"]\n',
)

SOLID_TILE = """[sub_resource type="PlaceholderTexture2D" id="picture"]
size = Vector2(16, 16)
[sub_resource type="TileSetAtlasSource" id="atlas"]
texture = SubResource("picture")
0:0/0 = 0
0:0/0/physics_layer_0/polygon_0/points = PackedVector2Array(-8, -8, 8, -8, 8, 8, -8, 8)
[sub_resource type="TileSet" id="tiles"]
physics_layer_0/collision_layer = 1
sources/0 = SubResource("atlas")
"""

LEVEL_2D = scene(
    [
        ("Level", "Node2D", None),
        (
            "Bell",
            "Node2D",
            "emitter_2d",
            "position = Vector2(250, 250)",
            'ping = SubResource("ping")',
        ),
        ("Near", "Area2D", "listener_2d", "position = Vector2(350, 250)", "radius = 50.0"),
        ("Near/Hearing", "Node", "responder"),
        ("Eyes", "Area2D", "listener_2d", "position = Vector2(300, 350)", "cone_angle = 70.0"),
        ("Hall", "Node2D", "room_2d", "position = Vector2(620, 250)"),
        ("Screened", "Area2D", "listener_2d", "position = Vector2(130, 250)"),
        ("Guard", "CharacterBody2D", None, "position = Vector2(260, 260)"),
        ("Guard/Ears", "Area2D", "listener_2d"),
        ("Guard/Mind", "Node", "mind"),
        ("Deaf", "Area2D", "listener_2d", "position = Vector2(245, 255)", "mask = 2"),
        ("Screened/Luck", "Node", "responder", "by_chance = true", "sensitivity = 0.001"),
        ("Dull", "Area2D", "listener_2d", "position = Vector2(250, 150)"),
        ("Dull/Hearing", "Node", "memory", "min_attenuation = 0.9"),
        (
            "Screen",
            "TileMapLayer",
            None,
            "tile_map_data = PackedByteArray(0, 0, 12, 0, 15, 0, 0, 0, 0, 0, 0, 0, 0, 0)",
            'tile_set = SubResource("tiles")',
        ),
        ("Screen/Wall", "Node", "wall", "transmission = 0.5"),
    ],
    knock(150.0) + SOLID_TILE,
)

SIGHT_3D = scene(
    [
        ("Level", "Node3D", None),
        ("Guard", "CharacterBody3D", None, at(0, 5)),
        ("Guard/Eyes", "Area3D", "eyes_3d", "position = Vector3(0, 1.5, 0)"),
        ("Guard/Ears", "Area3D", "listener_3d"),
        ("Guard/Mind", "Node", "mind"),
        ("Sentry", "Area3D", "eyes_3d", at(0, -9)),
        ("Thief", "CharacterBody3D", None, at(0, -5)),
        ("Thief/Body", "Node3D", "visible_3d", "points = PackedVector3Array(0, 0.3, 0)"),
        ("Thief/Body/Head", "Marker3D", None, "position = Vector3(0, 1.5, 0)"),
        ("Night", "Node", "ambient_light"),
        ("Lamp", "SpotLight3D", None, at(0, 0), "spot_range = 20.0", "spot_attenuation = 0.0"),
        ("Lamp/Counts", "Node3D", "light_3d", "gain = 0.35"),
        ("Crate", "StaticBody3D", None, at(0, -4)),
        ("Crate/Shape", "CollisionShape3D", None, 'shape = SubResource("box")'),
    ],
    '[sub_resource type="BoxShape3D" id="box"]\n',
)

SIGHT_2D = scene(
    [
        ("Level", "Node2D", None),
        ("Eyes", "Area2D", "eyes_2d", "position = Vector2(100, 220)"),
        ("Thief", "Node2D", "visible_2d", "points = PackedVector2Array(420, 220)"),
        ("Night", "Node", "ambient_light"),
        (
            "Lamp",
            "PointLight2D",
            None,
            "position = Vector2(420, 200)",
            'texture = SubResource("glow")',
        ),
        ("Lamp/Counts", "Node2D", "light_2d", "gain = 0.3"),
    ],
    '[sub_resource type="Gradient" id="white"]\ncolors = PackedColorArray(1, 1, 1, 1, 1, 1, 1, 1)\n'
    '[sub_resource type="GradientTexture2D" id="glow"]\ngradient = SubResource("white")\n',
)

FILES = {
    "no_tool.gd": "extends PingListener3D\n",
    "level_3d.tscn": LEVEL_3D,
    "level_2d.tscn": LEVEL_2D,
    "sight_3d.tscn": SIGHT_3D,
    "sight_2d.tscn": SIGHT_2D,
    "mind.tscn": scene(
        [("Guard", "Node3D", None), ("Head", "Node3D", None), ("Mind", "Node", "mind")]
    ),
    **{
        f"{kind}.tscn": scene([("Level", root, None)])
        for kind, root in [("tiles", "Node2D"), ("mesh", "Node3D"), ("grid", "Node3D")]
    },
    "story.gd": STORY,
    "story.tscn": scene([("Thief", "Node3D", "res://story.gd")]),
    "guards.gd": GUARDS,
    "guards.tscn": scene(
        [("Thief", "Node3D", "res://guards.gd")]
        + [
            part
            for name in ("Ann", "Bob")
            for part in [
                (name, "CharacterBody3D", None),
                (f"{name}/Ears", "Area3D", "listener_3d"),
                (f"{name}/Mind", "Node", "mind"),
            ]
        ]
    ),
    "flood.gd": FLOOD,
    "flood.tscn": scene([("Flood", "Node3D", "res://flood.gd")]),
}
