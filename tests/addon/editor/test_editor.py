"""The real editor on a virtual screen. Screenshots land in each test's temporary folder."""

import json
import os
import shutil
from pathlib import Path

import pytest

from pings_py.testing import Recording
from tests.addon.editor.levels import FILES
from tests.harness.game import PROJECT, ROOT

HERE = Path(__file__).parent
DRIVER = """
[editor]

run/main_run_args="--audio-driver Dummy --position 1599,899 --resolution 64x64 --max-fps 10"

[editor_plugins]

enabled=PackedStringArray("res://addons/driver/plugin.cfg")
"""


@pytest.fixture
def play(new_game, display, tmp_path):
    if not shutil.which("xdotool"):
        pytest.skip("needs xdotool, from the package xdotool")

    def run(script, transport=None):
        game = new_game(PROJECT + DRIVER, imported=True)
        files = FILES | {
            "knock_ping.gd": (ROOT / "tests/addon/support/knock_ping.gd").read_text(),
            "addons/driver/plugin.cfg": f'[plugin]\nname="Driver"\nscript="{script}"\n',
            **{
                f"addons/driver/{name}": (HERE / name).read_text()
                for name in ("driver.gd", "sound_level.gd", script)
            },
        }
        for name, text in files.items():
            game.write(name, text)
        options = {"display": display, "timeout": 400, "transport": transport}
        # Without a GPU a frame takes half a second, so the driver draws only what it looks at.
        window = ["--single-window", "--resolution", "1600x900", "--disable-render-loop"]
        window += ["--max-fps", "30"]
        lines = game.run_editor(*window, "--", tmp_path, **options).lines
        told = dict(json.loads(line[5:]) for line in lines if line.startswith("told "))
        print(told)
        return told | {"lines": lines}

    return run


def test_gizmos_are_drawn_dragged_and_undone_and_an_emitter_is_previewed(play):
    told = play("gizmos_play.gd")
    assert min(told["pixels 3d"]) > 10
    assert told["pixels 2d"] > 200
    # Near: 1 - 3 / (4 + 2). Far and Eyes get it forwarded. Shaped has a curtain of 0.4 in between.
    assert told["preview"] == ["Eyes 50%", "Far 50%", "Heard by 4 of 4", "Near 50%", "Shaped 20%"]
    # Far is the root of 160 away, with a reach of 4.
    assert told["preview after moving"] == [
        *("Eyes: shielded", "Far: 8.6 m too far", "Heard by 1 of 4"),
        *("Near: 2.0 m too far", "Shaped 3%"),
    ]
    assert told["preview after leaving"] == []
    assert told["radius of Near"] == pytest.approx([2, 3, 2], abs=0.1)
    assert told["radius of Shaped"] == pytest.approx([2, 3, 2], abs=0.1)
    # Dull gets a third, and wants 0.9. The guard's mind has no sense for knocks: he is only a dot.
    misses = ["Deaf: other layers", "Dull: 57% too faint", "Eyes: 82° outside its cone"]
    assert told["preview 2d"] == ["", *misses, "Heard by 2 of 5", "Near 50%", "Screened 10%"]
    assert told["tip"].endswith("none of the layers of KnockPing from Bell: Steps: loud, soft.")
    assert told["zoomed"] == [[6, True], [6, True], True]
    title, sentence, *listed = told["listed"]
    assert (title, listed[2:]) == ("Heard by 2 of 5", [*misses, "Guard/Ears: no responder for it"])
    assert "attenuation 0.33 is under its threshold of 0.90" in sentence
    (first, *others), ticked, undone = told["layers"]
    assert (first[:8], first[-4:], others) == ("1  Steps", "soft", [*"2345678", "32  Radio"])
    assert (ticked, undone) == (2**31 + 2, 2)
    assert told["radius 2d"] == pytest.approx([120, 50], abs=4)
    # The crate hides one of two points, and the other is halfway to the focus's range. The night
    # and the lamp give it a light of 0.4.
    assert told["seen 3D"][:2] == ["Guard/Eyes 10%", "Seen by 1 of 2"]
    assert told["seen 3D"][2].startswith("Sentry: ")
    assert told["seen 2D"] == ["Eyes 20%", "Seen by 1 of 1"]
    points, angle = ["points", True, True], ["angle", True]
    assert told["dragged 3D"] == [points, ["range", True], angle, ["height", True]]
    assert told["dragged 2D"] == [points, angle]
    for kind in ("tiles", "grid"):
        # Of a reach of 16, the way by the door is 8.2 long, that round by the cook 13.8, and the
        # one that is dug 6. The door lets half pass, and the pump takes 0.2 off the cook's.
        assert [labels[:-1] for labels in told[f"sound {kind}"]] == [
            ["Clerk 24%", "Cook 33%"],
            ["Clerk 24%", "Cook 53%"],
            ["Clerk 14%", "Cook 53%"],
            ["Clerk 49%", "Cook 53%"],
            ["Clerk 63%", "Cook 53%"],
            ["Clerk 63%", "Cook: behind a wall"],
        ]
        assert told[f"drawn {kind}"] == [1, 5]
    # The mesh keeps its ways a little off the walls, and gets a link in place of the hole.
    *heard, unmapped = told["sound mesh"]
    clerk, cook = ([int(labels[at][-3:-1]) for labels in heard] for at in (0, 1))
    assert cook == pytest.approx([33, 53, 53, 53, 53], abs=3)
    assert clerk == pytest.approx([24, 24, 8, 49, 63], abs=5)
    assert unmapped == ["Clerk: behind a wall", "Cook: behind a wall", "Heard by 0 of 2"]
    assert told["drawn mesh"][0] == 1
    assert not told["lent tiles"]
    assert [told["noise tiles"], told["noise mesh"]] == pytest.approx([1.5, 1.5], abs=0.1)
    assert told["types"][:2] == ["Ping", "KnockPing"]
    assert {"PingSight", "PingSound"} < set(told["types"])
    assert told["picked"] == [["KnockPing"], []]
    assert told["templates"] == ["Ping", "PingComponent", "PingResponder"]
    assert told["menu"] == "Visible Pings" != told["menu after"]
    assert told["left"] == [None, False]


def test_a_minds_warnings_follow_its_actor_and_its_settings(play):
    told = play("mind_play.gd")
    assert "Add a ping listener under Guard" in told["bare"]
    assert told["with ears"] == ""
    assert "no known ping type" in told["spoilt"]
    assert 'must begin above "suspicious" (at 0.7)' in told["spoilt"]
    assert "must begin above" not in told["half mended"]
    assert told["mended"] == ["", "KnockPing", 0.25]


def test_the_tab_lists_explains_scrubs_saves_opens_and_shows_a_mind(play, tmp_path, transport):
    told = play("tab_play.gd", transport)
    assert told["found"] == [True, True]
    alarm, knock = "1.03  Ping #2  Near", "0.02  KnockPing #1  Thief"
    for stage in ("live", "stopped", "file"):
        assert told[f"{stage} list"] == [alarm, knock]
        assert "Caused by KnockPing #1" in told[f"{stage} effect"]
        assert 'names: ["[b]bold[/b]"]' in told[f"{stage} cause"]
        assert told[f"{stage} cause"][-1].startswith(
            "Near: ACKNOWLEDGE, distance 3.00, attenuation 0.50"
        )
        assert "Far was 2.4 m out of range" in told[f"{stage} why"]
    assert (told["search [b]bold"], told["search near"]) == ([knock], [alarm, knock])
    assert (told["category 2"], told["category 0"]) == ([alarm], [alarm, knock])
    cursor, listed, spheres, lines, pixels = told["past"]
    assert cursor == pytest.approx(0.4, abs=0.05)
    assert (listed, spheres, lines) == ([knock, "0.02  Ping #2  Near"], 2, 1)
    assert pixels > 10
    assert "is not a Pings recording" in told["foreign"][0]
    assert told["foreign"][1] == 2
    assert "overlay: true" in told["lines"]
    replay = Recording(tmp_path / "saved.pings").replay()
    assert (replay.matches, replay.notices, replay.deliveries) == (True, [], 1)

    if transport == "embedded":  # One more game is enough: the link's own suite runs on both.
        check_the_mind(told)


def check_the_mind(told):
    # A guard believes 0.8 of what he is told.
    assert told["roster"] == [{}, 0, "Ann: alerted", "Bob: searching"]
    for words in ("Thief: 80% searching", "PingReport\xa080%", "Told by Ann", "at (1.0, 0.0, 2.0)"):
        assert words in told["told"]
    assert told["marked"] == [["Thief, last known to Bob", -2]]
    peaks, *stages = told["recorded mind"]
    assert peaks == ["Ann: up to alerted", "Bob: up to alerted"]
    assert stages == ["Bob: calm", "Bob: searching", "Bob: alerted"]


def test_a_flood_of_1000_pings_a_second_all_reaches_the_tab(play, monkeypatch):
    # `python tools/dev.py soak` keeps it up for a minute.
    seconds = int(os.environ.get("PINGS_SOAK_FLOOD_SECONDS", "15"))
    monkeypatch.setenv("PINGS_SOAK_FLOOD_SECONDS", str(seconds))
    told = play("flood_play.gd")
    count, lost, listed, frames = told["flood"]
    assert (count, lost, listed) == (1000 * seconds, 0, 100)
    assert frames > seconds


def test_heat_maps_are_drawn_follow_an_edit_and_are_turned_off(play):
    told = play("heat_play.gd")
    assert told["menu mesh"] == [
        *("Off", "How soon a thief is spotted", "How well Bell is heard"),
        *("Cells", "0.25 m", "0.5 m", "1 m", "2 m"),
    ]
    assert told["menu tiles"][-4:] == ["8 px", "16 px", "32 px", "64 px"]
    for kind in ("tiles", "mesh"):
        assert told[f"legend {kind}"][:3] == ["How well Bell is heard:", "unheard", "up to 20%"]
        # Of a reach of 16, the clerk is 0.8 away, then 6.7, then 9.2 by a door that halves it.
        assert told[f"heard {kind}"] == [5, 3, 2]
        # He is suspicious after 0.25 / (1 - d / 20) s, which is 0.33 at 5 m and 0.63 at 12 m.
        assert told[f"spotted {kind}"] == [5, 4, 0]
        assert told[f"moved {kind}"] == [0, 5, 0]
        assert 2.5 < told[f"coarser {kind}"] < 4.5
        assert told[f"off {kind}"]
    assert told["pixels"] > 1000
    assert told["off in another scene"]
    assert told["no floor"].startswith("No heat map: the level has no floor")
    assert told["off with the plugin"]
