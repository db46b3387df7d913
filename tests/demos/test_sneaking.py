"""Each stealth demo can be finished unseen, and can't once a lamp or a guard is in the way."""

import json
import re
from pathlib import Path

import pytest

from pings_py import Mind
from pings_py.lab import Level, assert_sneakable
from tests.demos.story import mentioning
from tests.harness import shared
from tests.harness.game import ROOT

WALKER = Path(__file__).with_name("route_walker.gd")
CROUCHED = 0.6
# Each is more than the demo takes as it is. What is put in the way never moves, so waiting for
# longer wouldn't help.
SECONDS_IN_THE_YARD, SECONDS_IN_THE_TOP_DOWN = 68, 30

EDITED = """[gd_scene format=3]

[ext_resource type="PackedScene" path="res://scenes/topdown/topdown.tscn" id="level"]
[ext_resource type="PackedScene" path="res://scenes/topdown/sentry.tscn" id="sentry"]
[ext_resource type="Script" path="res://addons/pings/nodes/ping_light_2d.gd" id="light"]

[sub_resource type="Gradient" id="gradient"]
colors = PackedColorArray(1, 1, 1, 1, 1, 1, 1, 0)

[sub_resource type="GradientTexture2D" id="glow"]
gradient = SubResource("gradient")
fill = 1
fill_from = Vector2(0.5, 0.5)
fill_to = Vector2(1, 0.5)

[node name="TopDown" instance=ExtResource("level")]

[node name="New" type="PointLight2D" parent="Lamps"]
position = Vector2(224, 608)
texture = SubResource("glow")
texture_scale = 4.5

[node name="Light" type="Node2D" parent="Lamps/New"]
script = ExtResource("light")

[node name="Lookout" parent="Sentries" node_paths=PackedStringArray("walk_map") instance=ExtResource("sentry")]
position = Vector2(224, 395)
rotation = 1.5707964
walk_map = NodePath("../../WalkMap")
"""  # noqa: E501


@pytest.fixture(autouse=True)
def _pictures_go_to_a_folder_of_their_own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def yard(demo_level):
    level = Level.load(demo_level("yard"))
    thief = level.visible("Heist/Player")
    thief.points, thief.visibility = [(x, y * CROUCHED, z) for x, y, z in thief.points], CROUCHED
    return level


def rob_the_yard(level, **options):
    step = level.preset("res://scenes/yard/presets/sneak_step.tres")
    ends = "Heist/Player", "Heist/WayOut"
    return assert_sneakable(level, *ends, via=["Heist/Strongbox"], noise=step, speed=2, **options)


def cross_the_top_down(level, **options):
    noise = [level.preset(f"Thief/{each}") for each in ("WalkStep", "Scent")]
    return assert_sneakable(level, "Start", "Goal", noise=noise, speed=130, **options)


def walk_in_godot(demos, tmp_path, route, name, **plan):
    plan |= {
        "scene": f"res://scenes/{name}/{name}.tscn",
        "times": route.times.tolist(),
        "places": route.positions[:, (0, 1 if route.is_2d else 2)].tolist(),
        "uses": route.arrivals[:-1],
    }
    (file := tmp_path / "route.json").write_text(json.dumps(plan))
    lines = demos.run_script(WALKER.read_text(), file, timeout=180).lines
    return json.loads(mentioning(lines, '"story"')[0])


def place_in(failure):
    numbers = re.search(r"with the thief at \((.*?)\)", str(failure.value))[1]
    return tuple(map(float, numbers.split(",")))


def post_a_guard(level, position, facing):
    """One like the yard's own, with no torch."""
    world, (x, y, z) = level.world(), position
    usual, zones = level.mind("Heist/Guards/Clerk"), level.listener("Heist/Guards/Clerk/Eyes").zones
    guard = world.add_anchor(position, name="Lookout", team="guards")
    eyes = world.add_eyes((x, y + 1.7, z), facing, zones, guard, name="Eyes")
    eyes.attach(Mind(usual.senses, usual.stages, decay=usual.decay))


def test_the_yard_can_be_robbed_unseen_in_the_lab_and_in_godot(demo_level, demos, tmp_path):
    page, names = (ROOT / "docs/routes.md").read_text(encoding="utf-8"), {}
    example = re.search(r"```python\n(.*?)```", page, re.DOTALL)[1]
    exec(example.replace('"scenes/yard/yard.level"', repr(str(demo_level("yard")))), names)
    route = names["route"]
    seen = walk_in_godot(
        demos, tmp_path, route, "yard", thief="Heist/Player", hold="sneak", speed=2
    )
    assert seen["story"] == ["Player has the strongbox.", "Player gets away unseen!"]
    assert seen["stages"] == []
    assert seen["off_route"] < 0.25


def test_the_top_down_can_be_crossed_unseen_in_the_lab_and_in_godot(demo_level, demos, tmp_path):
    route = cross_the_top_down(Level.load(demo_level("topdown")))
    seen = walk_in_godot(demos, tmp_path, route, "topdown", thief="Thief", hold="", speed=130)
    assert (seen["story"], seen["stages"]) == (["The thief gets away."], [])
    assert seen["off_route"] < 8


def test_a_guard_in_the_vault_shuts_the_yard(yard):
    post_a_guard(yard, (-12, 0, -3.6), (0, 0, -1))
    with pytest.raises(AssertionError, match='Lookout reached the stage "suspicious"') as failure:
        rob_the_yard(yard, within=SECONDS_IN_THE_YARD)
    assert place_in(failure) == pytest.approx((-11.5, 0, -6.5), abs=1.5)


def test_a_lamp_at_the_side_door_shuts_the_yard(yard):
    # The yard's own guards all look away at times, so that no lamp is enough for them.
    post_a_guard(yard, (-1.2, 0, -3.4), (0, 0, -1))
    assert rob_the_yard(yard, within=SECONDS_IN_THE_YARD).closest.guard == "Lookout"

    yard.world().add_light((-1.2, 2.5, -7), range=6, energy=3, name="NewLamp")
    with pytest.raises(AssertionError, match=r"Lookout reached .*\n.*NewLamp \d") as failure:
        rob_the_yard(yard, within=SECONDS_IN_THE_YARD)
    assert place_in(failure) == pytest.approx((-2, 0, -7.7), abs=1)


@pytest.fixture
def edited_top_down(demos, pytestconfig):
    """With a sentry who looks out of the lodge, and a lamp in the corridor before its doorway."""

    def export():
        scene = demos.write("scratch/edited_topdown.tscn", EDITED)
        return demos.export_level(scene, file)

    file = demos.path.with_name("edited_topdown.level")
    assert not shared.once(pytestconfig, file.name, export)["problem"]
    return Level.load(file)


def test_a_lamp_that_a_designer_adds_shuts_the_top_down(edited_top_down):
    with pytest.raises(
        AssertionError, match=r"Sentries/Lookout reached .*\n.*Lamps/New"
    ) as failure:
        cross_the_top_down(edited_top_down, within=SECONDS_IN_THE_TOP_DOWN)
    assert place_in(failure) == pytest.approx((7 * 32, 19 * 32), abs=48)
    assert Path(str(failure.value).partition("Picture: ")[2]).read_bytes().startswith(b"\x89PNG")

    edited_top_down.light("Lamps/New").enabled = False
    cross_the_top_down(edited_top_down, within=SECONDS_IN_THE_TOP_DOWN)


def test_a_guard_who_is_nearer_shuts_the_top_down_with_no_lamp(edited_top_down):
    edited_top_down.light("Lamps/New").enabled = False
    edited_top_down.set_patrol("Sentries/Lookout", [(7 * 32, 15 * 32)])
    with pytest.raises(AssertionError, match="Sentries/Lookout reached"):
        cross_the_top_down(edited_top_down, within=SECONDS_IN_THE_TOP_DOWN)
