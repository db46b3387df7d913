"""`Pings.export_level`, in a running game."""

import math

import numpy as np
import pytest

from pings_py.formats.levels.file import read
from pings_py.protocol.ids import INDEX_MASK
from tests.harness import shared
from tests.harness.game import ROOT
from tests.levels.poses import pose_at

COMPLAINTS = [
    "No speed was found for the path of View/Line/Idle.",
    "No loop was found in 8 s for Sleeper.",
    "the path must name a file",
    "museum.tscn is there already, and is no level",
    "a.level was not written",
    "watch must be 0 to 1800 seconds, not nan",
    "the game paused itself after 0.",
    "the scene left the tree",
    "the game quit first",
]


@pytest.fixture(scope="session")
def played(museum, pytestconfig):
    """Gives what the driver printed on a transport."""

    def play(transport):
        shared.require_transport(transport)
        return museum.run_scene("res://driver.tscn", transport=transport, expect=COMPLAINTS).lines

    return lambda on: shared.once(pytestconfig, f"museum on {on}", lambda: play(on))


@pytest.fixture(scope="session")
def level(museum, played):
    played("process")
    return lambda name: read(museum.path / f"out/process-{name}.level", allow_stale=True)


def place_of(level, path):
    return level.nodes.position[list(level.nodes.path).index(path)].tolist()


def test_each_mistake_is_refused_and_watching_leaves_the_game_as_it_was(played, transport):
    said = ["paths true", "whole true", "put back true 0 2", "heard 0", "then 1"]
    said += ["baked true false", "refused 6"]
    assert [line for line in played(transport) if line in said] == said


def test_both_transports_give_the_same_file(museum, played):
    both = [
        played(transport) and museum.path / "out" / transport for transport in shared.TRANSPORTS
    ]
    for name in ("attic", "paths", "watched"):
        one, other = (each.with_name(f"{each.name}-{name}.level").read_bytes() for each in both)
        assert one == other


def test_an_export_from_ready_has_the_walls_that_come_late(level):
    paths = level("paths").colliders.bodies.path.tolist()
    assert {"Wall", "@StaticBody3D@1"} <= set(paths)


def test_it_waits_for_a_navigation_mesh_that_is_baking(level):
    meshes = [level(name).snapshot.entities.meshes for name in ("whole", "baked")]
    assert meshes[1].used_count() == meshes[0].used_count() + 1


def test_nodes_are_named_from_the_root_and_keep_their_places(level):
    museum = level("paths")
    assert (museum.scene, museum.is_2d) == ("res://museum.tscn", False)
    assert place_of(museum, "Start") == [1, 0, 12]
    assert place_of(level("whole"), "Museum/Start") == [1, 0, 12]
    [lamp] = museum.paths_of_rows["lights"]
    assert museum.snapshot.tables.lights.position[lamp & INDEX_MASK].tolist() == [0, 5, 0]
    anchors = museum.snapshot.entities.anchors
    assert anchors.position[anchors.name == "Microphone"].tolist() == [[0, 1, 8]]
    assert not anchors.read("polled").any()
    assert not anchors.read("space").any()
    assert list(museum.collision_masks.values()) == [5]


def test_a_character_who_was_placed_above_the_floor_stands_on_it(level):
    loft, heights = level("loft"), {"Walker": 1, "Drone": 3, "Diver": 3}
    anchors = loft.snapshot.entities.anchors
    for name, height in heights.items():
        [ears] = anchors.position[anchors.name == f"{name}sEars"]
        assert [place_of(loft, name)[1], ears[1]] == pytest.approx([height] * 2, abs=0.05)


def test_a_door_that_has_always_been_open_can_be_shut(level):
    museum = level("paths")
    [(door, path)] = museum.paths_of_rows["doors"].items()
    assert (path, museum.snapshot.entities.doors.transmission[door & INDEX_MASK]) == ("OpenDoor", 1)


def test_a_paused_game_has_its_sights_and_its_own_budget(level):
    assert level("watched").endless_pings.interval.tolist() == [0.1]
    assert level("watched").snapshot.budget == level("whole").snapshot.budget == 50


def test_types_and_presets_are_plain_data(level):
    types, presets = level("paths").ping_types, level("paths").presets
    keys = types["res://pings/key_clink.gd"]
    assert keys.parents == ["res://pings/clink.gd", "PingSound", "Ping"]
    assert (keys.built_in["radius"], keys.built_in["goes_round"]) == (6, True)
    own = {"metal": "brass", "pitches": [1, 2], "notes": {"on": (1, 2)}, "shape": None}
    assert keys.own == own | {"teeth": 3}
    assert presets["Thief/Keys"].own == own | {"teeth": 5}
    coin = presets["res://pings/coin.tres"]
    assert coin.own == own | {"metal": "gold", "shape": "res://plinth.tres"}
    assert (coin.type, coin.built_in["corner_loss"]) == ("res://pings/clink.gd", 0.25)


def test_the_sources_are_what_the_scene_is_made_from(level):
    names = {path.removeprefix("res://") for path in level("paths").sources}
    assert {"guard.tscn", "pace.gd", "plan.json", "plinth.tres", "pings/coin.tres"} <= names
    assert not {"next_level.tscn", "attic.tscn", "addons/pings/nodes/ping_mind.gd"} & names


@pytest.mark.parametrize("how", ["paths", "watched"])
def test_a_follower_goes_round_and_a_walker_there_and_back(level, how):
    museum = level(how)
    # Each sets out from where the file has him, on the first side of his path.
    walked = place_of(museum, "Square/Follow")[0] - 10
    position, turn = pose_at(museum.patrols["Square/Follow"], 40 + (3 - walked) / 2)
    assert position == pytest.approx((12, 0, 1), abs=0.05)
    assert turn == pytest.approx(-math.pi / 2, abs=0.05)
    walked = -place_of(museum, "Pacer")[2]
    position, turn = pose_at(museum.patrols["Pacer"], 50 + 4 - walked)
    assert position == pytest.approx((-10, 0, -1), abs=0.05)
    # Only watching shows that his script never turns him round.
    assert abs(turn) == pytest.approx(math.pi if how == "paths" else 0, abs=0.01)


def test_in_2d_one_who_is_off_his_path_walks_to_its_start_first(level):
    patrols = level("attic").patrols
    assert list(patrols) == ["View/Line/Creeper", "View/Latecomer"]
    assert pose_at(patrols["View/Line/Creeper"], 520)[0] == pytest.approx((40, 0, 0), abs=0.2)
    # 60 px up to it, then along its 100 px and back, at 20 px/s.
    expected = {1.5: (0, 30, -math.pi / 2), 4: (20, 0, 0), 109: (80, 0, math.pi)}
    for time, (x, y, turn) in expected.items():
        position, turned = pose_at(patrols["View/Latecomer"], time)
        assert position == pytest.approx((x, y, 0), abs=0.5)
        assert math.remainder(turned - turn, math.tau) == pytest.approx(0, abs=0.01)


def test_watching_finds_an_animation_a_turning_head_and_a_guard_who_slept(level):
    assert list(level("paths").patrols) == ["Square/Follow", "Pacer"]
    patrols = level("watched").patrols
    periods = {path: each.times[-1] - each.loop_from for path, each in patrols.items()}
    expected = {"Square/Follow": 4, "Pacer": 5, "Pacer/Head": 1.5, "Sleeper": 0, "Searchlight": 3}
    assert periods == pytest.approx(expected, abs=0.005)
    assert np.ptp(patrols["Pacer/Head"].positions, axis=0).max() < 0.001
    assert patrols["Sleeper"].is_cut_short
    assert patrols["Sleeper"].positions[-1].tolist() == pytest.approx((8, 0, -15), abs=0.1)


def test_the_manuals_script_exports_the_current_scene(new_game):
    page = (ROOT / "docs/levels.md").read_text(encoding="utf-8")
    game = new_game(imported=True)
    game.run_script(page.split("```gdscript\n")[1].split("```")[0])
    assert read(game.path / "vault.level").scene.startswith("res://scratch/")
