"""On a Godot that layout.c wasn't tested on, the library loads and runs its loops without it."""

from tests.harness.shared import require_transport
from tests.harness.suite_run import find_tests, run_suites

SUITES = [
    "tests/addon/host/planning/test_forwarding.gd",
    "tests/addon/host/planning/test_responders.gd",
    "tests/addon/host/test_emitters.gd",
    "tests/addon/host/timing/test_pings.gd",
    "tests/addon/native/test_changing_tables.gd",
    "tests/addon/native/test_pool.gd",
]

PREMISE = """\
extends "res://tests/harness/suite.gd"


func test_the_library_runs_with_no_layout() -> void:
	check(Pings._host.anchors.is_native and not Pings._emitting.presets.makes_pools)
"""


def test_a_game_plays_the_same_on_an_untested_godot(new_game):
    require_transport("embedded")
    game = new_game(imported=True)
    game.copy_tests("tests/harness")
    game.copy_tests("tests/addon")
    locality = "addons/pings/runtime/ping_locality.gd"
    source = (game.path / locality).read_text()
    game.write(locality, source.replace("Engine.get_version_info().hex", "0x7F0000"))
    game.write("premise.gd", PREMISE)
    tests = [
        f"res://{suite}::{test}"
        for suite in ["premise.gd", *SUITES]
        for test in find_tests((game.path / suite).read_text())
    ]
    results = run_suites(game, tests, "embedded")
    assert [(test, each["failures"]) for test, each in results.items() if each["failures"]] == []
