"""Levels that Godot has exported: the demos, and a museum that has what they lack."""

import dataclasses
import math
import re
import shutil
import subprocess
import sys
import textwrap

import pytest

from pings_py import (
    Eyes,
    Falloff,
    Listener,
    Noise,
    Ping,
    PingWarning,
    Relation,
    Scent,
    Sight,
    Sound,
    ViewZone,
    World,
)
from pings_py.formats.levels import file
from pings_py.lab import Level, LevelError
from pings_py.lab.walls import faces
from pings_py.lab.worlds.copying import copy_world
from pings_py.testing import Spy, seconds_until
from tests.addon.editor.levels import at, scene
from tests.harness.game import ROOT, Game
from tests.harness.shared import blank_game, once

ALL_ROUND = ViewZone(angle=360, range=1000, falloff=Falloff.CONSTANT)
CHIME = """@tool
extends PingSound
@export var notes := [1, 2]
@export var from := "the clock"
func _init():
	radius = 6.0
	falloff = Falloff.CONSTANT
"""
RESOURCES = """
[ext_resource type="Script" path="res://gong.gd" id="gong"]
[sub_resource type="Resource" id="gong"]
script = ExtResource("gong")
from = "the hall"
corner_loss = 0.25
[sub_resource type="Gradient" id="fade"]
colors = PackedColorArray(1, 1, 1, 1, 1, 1, 1, 1)
[sub_resource type="GradientTexture2D" id="beam"]
gradient = SubResource("fade")
width = 100
height = 20
[sub_resource type="NavigationMesh" id="floor"]
vertices = PackedVector3Array(-9, 0, -9, 9, 0, -9, 9, 0, 9, -9, 0, 9)
polygons = [PackedInt32Array(0, 1, 2, 3)]
[sub_resource type="BoxShape3D" id="leaf"]
size = Vector3(2, 4, 0.2)
"""
TURNS = """extends {}
func _physics_process(delta):
	rotation{} += delta * {}
"""
LISTENS = """extends PingListener3D
func _ready():
	on(load("res://chime.gd"), func(_a, _b): pass, {min_attenuation = 0.5, relations = 2})
	forward_to($"../Office", [load("res://gong.gd")], true)
	$"../Office".on(Ping, func(_a, _b): pass)
"""
MUSEUM = [
    ("Museum", "Node3D", None),
    ("Lobby", "Area3D", "res://listens.gd", 'team = &"staff"'),
    ("Office", "Area3D", "listener_3d", at(50)),
    ("Gong", "Node3D", "emitter_3d", 'ping = SubResource("gong")'),
    ("Wheel", "Node3D", "res://wheel.gd", at(0, 100)),
    ("Wheel/Guard", "CharacterBody3D", "res://guard.gd", at(4)),
    ("Wheel/Guard/Head", "Node3D", None, at(0, -1)),
    ("Wheel/Guard/Head/Eyes", "Area3D", "eyes_3d"),
    ("Wheel/Guard/Mind", "Node", "mind"),
    ("Wheel/Guard/Body", "Node3D", "visible_3d", at(0, -3)),
    ("Statue", "CharacterBody3D", None, at(0, -100)),
    ("Statue/Feet", "Node3D", "visible_3d", "visibility = 0.5"),
    ("Statue/Head", "Node3D", "visible_3d", "visible = false"),
    ("Wing", "NavigationRegion3D", None, at(400), 'navigation_mesh = SubResource("floor")'),
    ("Wing/Paths", "Node3D", "paths_3d"),
    ("Wing/Doors", "AnimatableBody3D", None),
    ("Wing/Doors/Left", "CollisionShape3D", None, at(-1), 'shape = SubResource("leaf")'),
    ("Wing/Doors/Right", "CollisionShape3D", None, at(1), 'shape = SubResource("leaf")'),
    ("Lens", "Area3D", "eyes_3d", at(0, -90)),
    (
        "Hall",
        "Node3D",
        "room_3d",
        at(200),
        "size = Vector3(20, 4, 2)",
        "rotation = Vector3(0, 0.7854, 0)",
    ),
    ("Hall/Gate", "Node3D", "portal_3d", at(10), 'room_a = NodePath("..")', "openness = 0.0"),
]
CELL = (0, 0, 100, 0, 100, 10, 10, 10, 10, 90, 100, 90, 100, 100, 0, 100)
GATE = (0, 0, 100, 0, 100, 10, 0, 10)
CELLAR = [
    ("Cellar", "Node2D", None),
    ("Night", "Node", "ambient_light", "level = 0.0"),
    (
        "Beacon",
        "PointLight2D",
        "res://beacon.gd",
        'texture = SubResource("beam")',
        "offset = Vector2(50, 0)",
    ),
    ("Beacon/Light", "Node2D", "light_2d"),
    # A room that is open to the east, but for its gate. There is no PingPaths.
    ("Cell", "Node2D", None, "position = Vector2(1000, 0)"),
    ("Cell/Walls", "StaticBody2D", None),
    ("Cell/Walls/Shape", "CollisionPolygon2D", None, f"polygon = PackedVector2Array{CELL}"),
    ("Cell/Gate", "StaticBody2D", None, "position = Vector2(110, 0)", "rotation = 1.5707963"),
    ("Cell/Gate/Shape", "CollisionPolygon2D", None, f"polygon = PackedVector2Array{GATE}"),
]


@pytest.fixture(scope="module")
def exported(godot, pytestconfig):
    blank = blank_game(pytestconfig).path
    game = Game(godot, blank.with_name("gallery"))

    def export():
        shutil.copytree(blank, game.path)
        game.write("chime.gd", CHIME)
        game.write(
            "gong.gd", '@tool\nextends "chime.gd"\nfunc _init():\n\tsuper()\n\tpriority = 3\n'
        )
        game.write("listens.gd", LISTENS)
        game.write("wheel.gd", TURNS.format("Node3D", ".y", "PI / 2"))
        game.write("guard.gd", TURNS.format("CharacterBody3D", ".y", "PI"))
        game.write("beacon.gd", TURNS.format("PointLight2D", "", "PI / 2"))
        for name, nodes in (("museum", MUSEUM), ("cellar", CELLAR)):
            written = game.write(f"{name}.tscn", scene(nodes, RESOURCES))
            answer = game.export_level(written, game.path / f"{name}.level", watch=10)
            assert (answer["problem"], answer["notes"]) == ("", [])

    once(pytestconfig, "the lab's own levels", export)
    return game.path


@pytest.fixture
def museum(exported):
    return Level.load(exported / "museum.level")


@pytest.fixture
def yard(demo_level):
    return Level.load(demo_level("yard"))


@pytest.fixture
def topdown(demo_level):
    return Level.load(demo_level("topdown"))


def shares(level, ping, source=None):
    return {who.name: how.attenuation for who, how in level.world().preview(ping, source)}


def test_ping_types_keep_their_kin_their_defaults_and_their_fields(museum, exported):
    chime, gong = museum.ping_type("res://chime.gd"), museum.ping_type("gong.gd")
    assert gong.__mro__[:4] == (gong, chime, Sound, Ping)
    assert museum.ping_type("PingSight") is Sight
    assert (gong().radius, gong().falloff, gong().priority) == (6, Falloff.CONSTANT, 3)
    gong().notes.append(3)
    assert (gong().notes, gong().from_, chime().priority) == ([1, 2], "the clock", 0)
    assert Level.load(exported / "museum.level").ping_type("gong.gd") is gong


def test_a_preset_is_a_new_ping_that_takes_its_sources_place(museum, yard):
    gong = museum.preset("Gong")
    assert (gong.from_, gong.corner_loss, gong.radius) == ("the hall", 0.25, 6)
    assert gong is not museum.preset("Gong")
    step = yard.preset("res://scenes/yard/presets/walk_step.tres")
    assert (type(step), step.radius) == (yard.ping_type("NoisePing"), 5)
    assert yard.world().emit(step, yard.visible("Heist/Player")).position == yard.place(
        "Heist/Player"
    )


def test_responders_keep_their_filters_and_forwards_their_shields(museum):
    gong, chime = museum.ping_type("gong.gd"), museum.ping_type("chime.gd")
    assert shares(museum, gong(position=(3, 0, 0), team="thieves")) == {"Lobby": 1, "Office": 1}
    assert shares(museum, gong(position=(3, 0, 0), team="staff")) == {"Office": 1}
    assert not shares(museum, chime(position=(4, 0, 0), team="thieves", falloff=Falloff.LINEAR))
    assert shares(museum, chime(position=(50, 0, 0))) == {"Office": 1}
    assert not shares(museum, gong(position=(50, 0, 0)))


def test_a_hidden_part_of_a_body_stays_hidden(museum):
    Spy(museum.listener("Lens"), Sight)
    statue = museum.visible("Statue")
    assert shares(museum, statue.sight) == {"Lens": pytest.approx((0.5 * 0.5 + 0) / 2)}
    statue.visibility = 1
    assert shares(museum, statue.sight) == {"Lens": pytest.approx((0.5 + 0) / 2)}
    assert museum._thief(None) is statue


def test_eyes_on_a_head_belong_to_the_guard_even_after_a_change(museum):
    eyes, body = museum.listener("Wheel/Guard"), museum.visible("Wheel/Guard")
    eyes.margin, eyes.mask = 0.5, 1
    museum.world().step(0.1)
    assert isinstance(eyes, Eyes)
    assert museum.world().explain(body.sight, eyes).reason == "own"


def test_a_patrol_on_a_patrol_makes_both_moves(museum):
    def bearing(one, other):
        x, _, z = (a - b for a, b in zip(museum.place(one), museum.place(other), strict=True))
        return math.atan2(x, z)

    pairs = ("Wheel/Guard", "Wheel"), ("Wheel/Guard/Head/Eyes", "Wheel/Guard")
    before = [bearing(*pair) for pair in pairs]
    museum.world().step(20.5)
    turned = [(bearing(*pair) - was) % math.tau for pair, was in zip(pairs, before, strict=True)]
    assert turned == pytest.approx([math.pi / 4, math.pi * 3 / 4], abs=0.02)


def test_a_turned_room_stays_turned_when_it_is_resized(museum):
    ears = museum.world().add_listener((210, 0, -10), name="Beyond")
    Spy(ears)
    shout = Ping(position=(200, 0, 0), radius=30, through_portals=True)
    assert not shares(museum, shout)
    museum.node("Hall/Gate").openness = 1
    assert shares(museum, shout)
    museum.node("Hall/Gate").openness = 0
    museum.node("Hall").size = (30, 4, 2)
    assert shares(museum, shout)


def test_a_2d_lamps_texture_turns_with_it(exported):
    cellar = Level.load(exported / "cellar.level")
    world = cellar.world()
    assert (cellar.is_2d, cellar.place((3, 4))) == (True, (3, 4, 0))
    assert [world.light_at(point) for point in [(50, 0, 0), (0, 50, 0)]] == [1, 0]
    world.step(1)
    cellar.light("Beacon").energy = 0.5
    for each in (world, copy_world(world, at=1)):
        assert [each.light_at(point) for point in [(50, 0, 0), (0, 50, 0)]] == [0, 0.5]


def test_a_mind_has_the_scenes_settings_and_spots_a_thief(yard):
    mind = yard.mind("Heist/Guards/YardGuard")
    assert [stage.name for stage in mind.stages] == ["suspicious", "searching", "alerted"]
    assert {sense.relations for sense in mind.senses} == {Relation.ENEMIES | Relation.NEUTRALS}
    guard, thief = yard.node("Heist/Guards/YardGuard"), yard.visible("Heist/Player")
    yard.set_patrol(guard, [(5, 0, 2), (5, 0, 6)], speed=0.1)
    thief.position = (5, 0, 5)
    assert seconds_until(yard.world(), mind, "alerted", dt=0.1) < 3
    assert mind.strongest.source is thief


def test_a_node_that_is_moved_takes_its_light_and_its_collider(yard):
    lamp, world = yard.node("Heist/Level/Lamps/WestLamp"), yard.world()
    x, _, z = was = lamp.position

    def at_the_post(x):
        blocks = through(yard, (x - 0.5, 1, z), (x + 0.5, 1, z))[1] == 0
        return blocks, copy_world(world).light_at((x, 1, z + 1)) > world.ambient_light

    assert [at_the_post(x), at_the_post(100)] == [(True, True), (False, False)]
    lamp.position = (100, was[1], z)
    world.step(0.1)
    assert (at_the_post(x)[0], at_the_post(100)) == (False, (True, True))
    lamp.position = was
    assert [at_the_post(x), at_the_post(100)] == [(True, True), (False, False)]


def test_a_moved_camera_pans_on_and_a_guard_on_patrol_cant_be_moved(yard, demo_level):
    other, path = Level.load(demo_level("yard")), "Heist/Guards/SecurityCamera"
    x, y, z = yard.place(path)
    yard.node(path).position = (x, y + 5, z)
    for level in (yard, other):
        level.world().step(2)
    moved, left = (level.listener(f"{path}/Head/Eyes") for level in (yard, other))
    x, y, z = left.position
    assert (*moved.position, *moved.facing) == pytest.approx((x, y + 5, z, *left.facing))
    with pytest.raises(ValueError, match=r"on a patrol.*set_patrol\('Heist/Guards/Clerk'"):
        yard.node("Heist/Guards/Clerk").position = (0, 0, 0)


def test_listeners_that_share_a_name_go_by_their_paths(yard):
    names = [ears.name for _, ears in yard._names.things(Listener)]
    assert len(set(names)) == len(names)
    assert yard.listener("Heist/Guards/Clerk/Ears").name == "Clerk/Ears"


def through(level, one, other):
    """What gets from one place to the other: of a sound, of a ray, and of sight."""
    world = copy_world(level.world())
    world.ambient_light = 1
    ears, eyes = world.add_listener(other), world.add_eyes(other, zones=[ALL_ROUND])
    Spy(ears), Spy(eyes)
    how = {"position": one, "radius": math.dist(one, other) * 1.1, "falloff": Falloff.CONSTANT}
    pings = Sound(**how), Ping(**how, occluded=True), Sight(**how, follows_source=False)
    found = (dict(world.preview(ping)) for ping in pings)
    return [
        round(each[who].attenuation, 3) if who in each else 0
        for each, who in zip(found, (ears, ears, eyes), strict=True)
    ]


def test_a_door_opens_shuts_and_slides_with_its_collider(yard):
    door = yard.door("Heist/Doorway")
    x, y, z = door.position
    sides, shut = ((x, y, z + 1), (x, y, z - 1)), door.transmission
    assert through(yard, *sides) == [shut, shut, 0]
    door.transmission = 1
    assert through(yard, *sides) == [1, 1, 1]
    door.transmission = 0.125
    assert through(yard, *sides) == [0.125, 0.125, 0]
    door.position = (x - 2.2, y, z)
    assert through(yard, *sides) == [1, 1, 1]
    with pytest.raises(ValueError, match="remove it, and add another"):
        door.size = (1, 1, 1)
    door.position = (x, y, z)
    assert through(yard, *sides) == [0.125, 0.125, 0]
    door.remove()
    assert through(yard, *sides) == [1, 1, 1]


def test_a_door_of_two_leaves_is_one_door(museum):
    def leaves():
        return [through(museum, (x, 1, 1), (x, 1, -1)) for x in (399.5, 400.5)]

    assert leaves() == [[0, 0, 0]] * 2
    museum.door("Wing/Doors").transmission = 0.5
    assert leaves() == [[0.5, 0.5, 0.5]] * 2
    museum.door("Wing/Doors").remove()
    assert leaves() == [[1, 1, 1]] * 2


def test_any_collider_can_be_opened_as_a_door(exported):
    cellar, ends = Level.load(exported / "cellar.level"), ((1050, 50), (1200, 50))
    advice = "level.door('Cell/Gate').transmission = 1. "
    with pytest.raises(ValueError, match=re.escape(advice)):
        cellar.safest_route(*ends)
    gate = cellar.door("Cell/Gate")
    assert [*gate.position[:2], *gate.size[:2]] == pytest.approx([1105, 50, 10, 100], abs=0.1)
    gate.transmission = 1
    assert cellar.safest_route(*ends).length == pytest.approx(150, abs=16)
    cellar.door("Cell/Gate").transmission = 0
    with pytest.raises(ValueError, match="no route at all"):
        cellar.safest_route(*ends)
    with pytest.raises(ValueError, match="more than one collider; name one of 'Cell/Gate', "):
        cellar.door("Cell")
    with pytest.raises(ValueError, match=r"'Cell/Gat'; did you mean 'Cell/Gate'\?"):
        cellar.door("Cell/Gat")


def test_loading_colliders_without_the_extra_says_what_to_install(exported, monkeypatch):
    faces.embree.cache_clear()
    monkeypatch.setitem(sys.modules, "embreex", None)
    with pytest.raises(ImportError, match=r'pip install "godot-pings\[lab\]"'):
        Level.load(exported / "cellar.level")


def test_a_bush_that_stops_only_sight_can_be_removed(yard):
    bush = yard.door("Heist/Level/Props/Thicket1")
    x, y, z = bush.position
    sides = (x, y, z), (x, y + 3, z)
    assert through(yard, *sides)[2] < 1
    bush.remove()
    assert through(yard, *sides)[2] == 1


def test_a_door_that_was_open_in_godot_can_be_shut(topdown):
    door = topdown.door("Doors/Office")
    x, y, _ = door.position
    sides = (x - 12, y - 12, 0), (x + 12, y + 12, 0)
    assert (door.transmission, through(topdown, *sides)) == (1, [1, 1, 1])
    door.transmission = 0.2
    assert through(topdown, *sides) == [0.2, 0.2, 0]


def test_a_2d_level_has_its_markers_noises_and_trail(topdown):
    assert topdown.place("Start") == topdown.place("Thief") == (368, 608, 0)
    assert isinstance(topdown.node("Generator/Noise"), Noise)
    assert topdown.world().get_live(Scent)[0].source is topdown.visible("Thief")
    shot = topdown.world().emit(Sound(position=(0, 0, 0)))
    topdown.world().step(0.1)
    assert " px" in topdown.world().explain(shot, topdown.listener("Sentries/Dog/Ears")).text


def test_a_save_of_one_load_fits_another(yard, demo_level):
    yard.mind("Heist/Guards/Clerk").raise_awareness(yard.visible("Heist/Player"), 0.5)
    yard.world().step(1)
    other = Level.load(demo_level("yard"))
    assert other.world().load_state(yard.world().save_state()) == []
    assert other.mind("Heist/Guards/Clerk").strongest.source is other.visible("Heist/Player")


@pytest.mark.parametrize(
    ("method", "name", "words"),
    [
        ("listener", "Heist/Guards/Clark/Ears", "no listener .* did you mean .*Clerk/Ears"),
        ("listener", "Guards/Clerk/Ears", "did you mean 'Heist/Guards/Clerk/Ears'"),
        ("listener", "Heist/Guards/Clerk", "more than one listener; name one of .*Clerk/Eyes"),
        ("mind", "zzz", "it has .*Clerk/Mind"),
        ("visible", "Thief", "'Heist/Player'"),
        ("light", "gatelamp", "did you mean .*GateLamp"),
        ("door", "Heist/Dorway/Door", "did you mean 'Heist/Doorway/Door'"),
        ("place", "Heist/WayOtu", "did you mean .*'Heist/WayOut'"),
        ("ping_type", "NoisPing", "did you mean .*'NoisePing'"),
        ("preset", "sneak_step", "did you mean 'res://scenes/yard/presets/sneak_step.tres'"),
        ("node", "", "must not be empty"),
    ],
)
def test_a_wrong_name_gets_the_near_ones(yard, method, name, words):
    with pytest.raises(ValueError, match=words):
        getattr(yard, method)(name)


def test_a_python_world_has_only_the_built_in_types():
    with pytest.raises(TypeError, match=r"call Level\.load"):
        Level("vault.level")
    assert Level(World()).ping_type("PingSound") is Sound
    with pytest.raises(ValueError, match="no preset 'step', nor any other"):
        Level(World()).preset("step")


def test_rows_that_make_no_sense_are_a_damaged_file(exported, tmp_path):
    content = file.read(exported / "museum.level")
    file.write(tmp_path / "bad.level", dataclasses.replace(content, ping_types={}))
    with pytest.raises(LevelError, match=r"bad\.level is damaged"):
        Level.load(tmp_path / "bad.level")


def test_stepping_past_what_was_watched_of_a_patrol_warns_once(exported, tmp_path):
    content = file.read(exported / "museum.level")
    patrol = content.patrols["Wheel"]
    patrol.loop_from, patrol.is_cut_short = patrol.times[-1], True
    file.write(tmp_path / "short.level", content)
    world = Level.load(tmp_path / "short.level").world()
    world.step(patrol.loop_from - 0.1)
    with pytest.warns(PingWarning, match="Wheel was watched for .* with no loop"):
        world.step(1)
    world.step(1)


def test_the_examples_of_the_page_pass(demo_level, tmp_path):
    page = (ROOT / "docs/lab.md").read_text("utf-8")
    shutil.copy(demo_level("topdown"), tmp_path / "topdown.level")
    source = "\n\n".join(map(textwrap.dedent, re.findall(r"```python\n(.*?)```", page, re.DOTALL)))
    (tmp_path / "test_page.py").write_text(source, "utf-8")
    command = [sys.executable, "-m", "pytest", "-q", "-p", "no:xdist"]
    ran = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True, check=False)
    assert f"{source.count('def test_')} passed" in ran.stdout, ran.stdout
