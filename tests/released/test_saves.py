"""A release's saves load whole: the game goes on as it did when it was never interrupted."""

import json

import pytest

from tests.released.game.keep import Keep
from tests.released.support import ENDING, HERE, KEEP, ending_of, read, story_of

MATHS = {"Vector2", "Vector3", "Vector4", "Vector2i", "Vector3i", "Vector4i", "Color", "Plane"}
MATHS |= {"Quaternion", "Rect2", "Rect2i", "AABB", "Basis", "Transform2D", "Transform3D"}
TAGS = MATHS | {"Projection", "PackedStringArray", "float", "int", "object", "packed", "dict"}


def whole_story(release, host):
    return read(release / f"saves/{host}-story.json")["story"]


def ending_in_python(save):
    keep = Keep(seed=0)
    return keep.load_state(save), keep.ending()


def test_a_python_save_goes_on(release):
    missing, ending = ending_in_python(read(release / "saves/python.json"))
    assert (missing, ending) == ([], ending_of(whole_story(release, "python")))


def test_a_godot_save_goes_on(release, game, transport):
    run = game.run_script(KEEP, release / "saves/godot.json", transport=transport)
    assert "missing []" in run.lines
    assert ending_of(story_of(run)) == ending_of(whole_story(release, "godot"))


def test_the_python_game_plays_as_it_did(release):
    keep = Keep()
    keep.opening()
    assert [*keep.story, ENDING, *keep.ending()] == whole_story(release, "python")


def test_the_godot_game_plays_as_it_did(release, game, transport):
    assert story_of(game.run_script(KEEP, transport=transport)) == whole_story(release, "godot")


def each_ping(part, value):
    return lambda save: [ping.update({part: value}) for ping in save["pings"]]


LOSSES = {
    **{part: each_ping(part, []) for part in ("log", "acknowledged", "closed", "served")},
    "source": each_ping("source", None),
    "placed": each_ping("placed", True),
    "waiting_rays": lambda save: save["waiting_rays"].clear(),
    "turns": lambda save: save["turns"].clear(),
    "seed": lambda save: save["chance"].update(seed=0),
    "dice": lambda save: [ping["schedule"].update(dice=0) for ping in save["pings"]],
    "traces": lambda save: save["traces"].clear(),
    "was_noticed": lambda save: [trace.update(was_noticed=False) for trace in save["traces"]],
    "activators": lambda save: save["activators"].clear(),
    "observers": lambda save: save["observers"].clear(),
}


@pytest.mark.parametrize("part", LOSSES)
def test_the_story_would_show_a_part_that_is_lost(part):
    save = read(HERE / "0.1.0/saves/python.json")
    LOSSES[part](save)
    assert ending_in_python(save)[1] != ending_of(whole_story(HERE / "0.1.0", "python"))


def values_by_key(data, key=""):
    if isinstance(data, list):
        for each in data:
            yield from values_by_key(each, key)
    elif isinstance(data, dict):
        for name, each in data.items():
            yield from values_by_key(each, name)
    yield key, json.dumps(data)


@pytest.mark.parametrize(
    ("host", "types", "tags", "states", "never_varied"),
    [
        (
            "python",
            {"KeepPing", "KeepBell", "KeepParcel", "Whisper"},
            {"bytes", "tuple", "set", "frozenset"},
            {0, 1, 2, 3, 4, 5},
            {"is_2d"},
        ),
        (
            "godot",
            {"KeepBell", "Whisper", "KeepBark"}
            | {f"res://tests/released/game/keep_{name}.gd" for name in ("ping", "parcel")},
            set(),
            {0, 1},  # Nothing is on the screen of a headless game.
            set(),
        ),
    ],
    ids=["python", "godot"],
)
def test_the_saves_of_0_1_0_have_every_kind_of_state(host, types, tags, states, never_varied):
    save = read(HERE / f"0.1.0/saves/{host}.json")
    seen = {}
    for key, value in values_by_key(save):
        seen.setdefault(key, set()).add(value)
    assert all(save.values())
    assert save["chance"]["dice"]
    assert {ping["type"] for ping in save["pings"]} == types
    assert TAGS | tags <= seen.keys()
    assert seen["phase"] == {"0", "1", "2", "3"}
    assert {each["state"] for each in save["activators"].values()} == states
    ping = save["pings"][0]
    keys = [*ping, *ping["built_in"], *ping["schedule"], *save["traces"][0]]
    assert {key for key in keys if len(seen[key]) == 1} == never_varied
