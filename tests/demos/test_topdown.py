"""Places are in the level's cells."""

import itertools
import json
import math
from pathlib import Path

import pytest

from tests.demos.story import between, mentioning
from tests.harness import shared
from tests.harness.game import ROOT

STAGE = Path(__file__).with_name("topdown_stage.gd")
SQUAD = ("Ames", "Boyd", "Cole")
LODGE_DOORWAY = (7, 17.5)
STREAM_WEST, STREAM_EAST = 22, 25
YARD_DOOR = 13.5


def facts_of(demos, pytestconfig, *arguments, transport="embedded"):
    def play():
        run = demos.run_script(STAGE.read_text(), *arguments, transport=transport, timeout=240)
        return json.loads(mentioning(run.lines, '"story"')[0])

    return shared.once(pytestconfig, f"top-down {transport} {len(arguments)}", play)


@pytest.fixture
def autoplay(demos, pytestconfig):
    return facts_of(demos, pytestconfig, "--autoplay")["autoplay"]


@pytest.fixture
def staged(demos, pytestconfig):
    return facts_of(demos, pytestconfig)


def test_the_level_has_one_paths_node_and_no_rooms():
    scenes = "".join(file.read_text() for file in (ROOT / "scenes/topdown").glob("*.tscn"))
    assert scenes.count('ping_paths_2d")') == 1
    assert "ping_room" not in scenes
    assert "ping_portal" not in scenes


def test_the_watchman_walks_to_the_doorway_that_the_steps_came_round(autoplay, staged):
    story = autoplay["story"]
    assert between(story, "The thief creeps past", "The thief runs behind the wall") == []
    assert between(story, "The thief runs behind the wall", "The door") == ["Watchman hears steps."]
    assert math.dist(autoplay["searches"]["Watchman"][0]["from"], LODGE_DOORWAY) < 1.2
    assert "Watchman" not in autoplay["seen_by"]
    assert staged["no paths"]["story"] == []


def test_the_generator_hides_the_thief_until_it_is_switched_off(autoplay, staged):
    story = autoplay["story"]
    assert between(story, "The thief runs behind the mechanic", "The generator stops") == []
    assert "Mechanic hears steps." in between(story, "The generator stops", "The thief wades")
    assert not mentioning(staged["generator true"]["story"], "Mechanic")
    assert "under the noise of" in staged["generator true"]["why"]
    assert "Mechanic hears steps." in staged["generator false"]["story"]


def test_the_dog_follows_the_trail_as_far_as_the_water(autoplay, staged):
    assert mentioning(autoplay["story"], "Dog")[0] == "Dog picks up a trail."
    found = autoplay["dog"]["Dog picks up a trail."]
    x, y = autoplay["dog"]["The thief slips in behind the patrols."]
    assert math.dist(found, (x, y)) > 5
    assert STREAM_WEST - 2 < x < STREAM_WEST
    assert y == pytest.approx(3, abs=1)
    assert staged["no water"]["led_to"][0] > STREAM_EAST


def test_a_shut_door_breaks_the_trail(staged):
    assert "The door shuts." in staged["door true"]["story"]
    assert staged["door false"]["led_to"][0] < YARD_DOOR < staged["door true"]["led_to"][0]


def test_the_squad_splits_up_to_search_and_keeps_out_of_the_shut_office(autoplay):
    told = between(autoplay["story"], "The thief runs, then", "The thief gets away")
    assert {f"{name} finds nobody, and searches." for name in SQUAD} <= set(told)
    places = [[search["to"] for search in autoplay["searches"][name]] for name in SQUAD]
    for one, other in itertools.combinations(places, 2):
        assert math.dist(one[0], other[0]) > 2
    assert all(len(set(map(tuple, own))) > 1 for own in places)
    assert not [(x, y) for own in places for x, y in own if x > 40 and y < 6]


def test_the_autoplay_is_the_same_on_the_other_transport(autoplay, demos, pytestconfig):
    assert facts_of(demos, pytestconfig, "--autoplay", transport="process") == {
        "autoplay": autoplay
    }


def test_patrols_keep_to_their_paths_at_their_speeds(staged):
    assert staged["patrols"]["seconds"] == pytest.approx([5] * 4, abs=0.05)


def test_a_thief_in_plain_view_is_caught_and_all_begins_again(staged):
    caught = staged["caught"]
    assert "Ames spots the thief." in caught["story"]
    assert caught["story"][-1] == "Ames catches the thief."
    assert caught["thief"] == [11.5, 19]
    assert caught["stages"] == [""] * 6
    assert "Ames" in caught["seen_by"]
