"""The editor's Godot as host and a release export as guest, over WebSocket on loopback."""

import json
import re
import socket
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from tests.addon.net.test_three_machines import free_port
from tests.export.support import export, write_preset
from tests.harness import shared
from tests.harness.game import PROJECT, Game
from tests.harness.process import Run, run_process

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="exports for Linux")

# Debian's release template logs this for any node with RPCs that meets a second peer object, also
# without Pings.
TEMPLATE_NOISE = re.compile(r"(?m)^ERROR: .*'tree_exited'.*callable:? ''.*\n.*\n")


@pytest.fixture
def duo(godot, pytestconfig, tmp_path_factory):
    def build():
        game = Game(godot, tmp_path_factory.mktemp("duo") / "project")
        main = 'run/main_scene="res://tests/addon/net/duo.tscn"\n[debug]'
        game.write("project.godot", PROJECT.replace("[debug]", main))
        for name in ("duo.gd", "duo_with_minds.gd", "duo.tscn", "twin.gd"):
            game.write(f"tests/addon/net/{name}", Path(__file__).with_name(name).read_text())
        game.install()
        write_preset(game)
        export(game, game.path.parent / "built/guest")
        return str(game.path)

    return Game(godot, Path(shared.once(pytestconfig, "exported duo", build)))


def play(game, transport, tmp_path):
    meeting = [str(free_port(socket.SOCK_STREAM)), str(free_port()), str(tmp_path / "listening")]
    guest = [game.path.parent / "built/guest", "--headless", "--", "guest", *meeting]
    with ThreadPoolExecutor() as pool:
        joined = pool.submit(run_process, guest, game.environment(PINGS_TRANSPORT=transport), 120)
        hosted = game.run("--", "host", *meeting, transport=transport, timeout=120)
        run = joined.result()
    Run(TEMPLATE_NOISE.sub("", run.output), run.exit_code).check()
    return dict(json.loads(line[6:]) for line in hosted.lines if line.startswith("noted "))


def own(source, x=0):
    return [[source, x, False]]


def remote(source, x=0):
    return [[source, x, True]]


def check_levels(seen):
    def guest(moment):
        return seen[moment]["guest"], seen[moment]["heard"]

    nowhere = dict.fromkeys(["endless", "finite", "flat"], remote(None))
    there = {"endless": remote("Guard", 50), "finite": remote("Guard", 50)}
    there["flat"] = remote("Sprite", 50)
    assert guest("joined") == (nowhere, ["endless", "finite", "flat"])
    # They are the same pings, so whoever has acknowledged them isn't told again.
    assert guest("level loaded") == guest("level swapped") == (there, [])
    assert guest("level freed") == ({"finite": remote(None, 50)}, [])
    assert guest("level reloaded") == (there, ["endless", "flat"])
    renamed = dict.fromkeys(["endless", "finite"], remote("Captain", 50))
    assert seen["source renamed"]["guest"] == there | renamed

    assert seen["host's level freed"]["host"] == {"finite": own(None, 50)}
    reloaded = seen["host's level reloaded"]
    assert reloaded["host"] == {"finite": own(None, 50), "guest's": remote("Player")}
    assert reloaded["guest"] == {"finite": remote(None, 50), "guest's": own("Player")}


def both(moment):
    return moment["host"], moment["guest"]


def check_saves(seen):
    at_host = {"saved": own("Guard"), "guest's": remote("Player")}
    at_guest = {"saved": remote("Guard"), "guest's": own("Player")}
    for moment in ("before the saves", "guest loaded", "host loaded"):
        assert both(seen[moment]) == (at_host, at_guest), moment
    assert seen["played on"]["heard"] == ["unsaved"]
    assert seen["host loaded"]["heard"] == ["saved"]
    assert both(seen["cancelled after the loads"]) == ({}, {})


def check_pauses(seen):
    assert seen["host paused"]["guest"] == {"from the menu": remote("Guard")}
    assert seen["calls of the pause"] == seen["calls of the guest's pause"] == [1, 1]
    assert seen["heard after the host's pause"] == 300
    # Each hears its own 300 and the other's.
    assert seen["heard of the guest's pause"] == [600, 600]
    assert seen["heard after a stall"] == [300, 1]


def check_crowds(seen):
    assert (seen["crowd"], seen["crowd of calls"]) == ([800, 800 * 60], 100)
    assert seen["heavy crowd"] == [150, 150 * 65_500]
    assert seen["heavy parcel of the guest's"] == [1, 65_400]


def check_minds(seen):
    searching = ["searching", 0.6, [["Player", 0.6]]]
    assert seen["the guest's post came late"] == [*searching, ["Player searching"]]
    assert seen["a noise at the guest's"] == [*searching, []]
    rising = ["Player ", "Guard suspicious", "Guard searching", "Guard alerted"]
    assert seen["alerted"] == ["alerted", 1, [["Guard", 1], ["Player", 0.125]], rising]
    lowered = ["alerted", 1, [["Guard", 1], ["Player", 0.0625]]]
    assert seen["lowered within a stage"] == [*lowered, []]
    assert seen["guest's network reloaded, with minds"] == [*lowered, ["Guard ", "Guard alerted"]]
    assert seen["host's post reloaded"] == ["", 0, [], ["Guard "]]
    assert seen["suspicious"][0] == "suspicious"
    assert seen["host's network reloaded, with minds"] == ["", 0, [], ["Player "]]


def check_comings_and_goings(seen):
    at_host = {"host's": own("Guard"), "guest's": remote("Player")}
    at_guest = {"host's": remote("Guard"), "guest's": own("Player")}
    for moment in ("guest's network reloaded", "host's network reloaded"):
        assert both(seen[moment]) == (at_host, at_guest), moment
    assert seen["dropped"] == [[], []]
    assert seen["after the guest left"] == [{"host's": own("Guard")}, [7]]
    # The host of old has no authority over its guard, as a client.
    assert both(seen["roles swapped"]) == (at_host, {"guest's": own("Player")})
    assert seen["alone"] == {"host's": own("Guard")}


def test_a_game_of_two(duo, transport, tmp_path):
    seen = play(duo, transport, tmp_path)
    assert seen["guest's build"] == ["release", transport]
    for check in (check_levels, check_saves, check_pauses, check_crowds, check_comings_and_goings):
        check(seen)
    check_minds(seen)
